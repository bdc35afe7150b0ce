import json
import random

import pytest

from fifthcard.core.cards import join
from fifthcard.core.errors import DatasetError
from fifthcard.datasets.labelled.photos import load_set


def make(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def listing(path):
    found = load_set(path)
    assert all(picture.path.is_file() for picture in found.pictures)
    return {picture.path.name: join(picture.cards) for picture in found.pictures}


COCO = {
    "images": [{"id": 4, "file_name": "a.jpg"}, {"id": 5, "file_name": "C:\\old\\b.jpg"}],
    "categories": [{"id": 0, "name": "cards"}, {"id": 7, "name": "10c"}, {"id": 2, "name": "ace_of_spades"}],
    "annotations": [{"image_id": 4, "category_id": number} for number in (7, 7, 2)],
}
VOC = "<annotation><filename>old.jpg</filename>{}</annotation>"
BOXES = "0 .1 .1 .1 .1\n0 .1 .1 .2 .1 .2 .2 .1 .2\n\n1 .1 .1 .2 .1 .2 .2 .1 .2 .3 .3\n"
SETS = {
    "roboflow": {
        "data.yaml": "train: ../train/images\nval: ../valid/images\ntest: ../test/images\nnames: ['10C', 'AS']",
        **{"train/images/a.jpg": "", "train/labels/a.txt": BOXES, "valid/images/b.jpg": "", "valid/labels/b.txt": ""},
    },
    "ultralytics": {
        "set.yml": "path: /gone/set\ntrain: images/all\nval: images/all\nnames:\n  1: as\n  0: Tc",
        **{"images/all/a.jpg": "", "labels/all/a.txt": BOXES, "images/all/b.jpg": "", "labels/all/b.txt": ""},
    },
    "darknet": {"classes.txt": "10C\nAS\n", "a.jpg": "", "a.txt": BOXES, "b.jpg": ""},
    "JPEGImages beside Labels": {
        **{"classes.txt": "10 Trefoils\nA Spades\n", "JPEGImages/a.jpg": "", "JPEGImages/b.jpg": ""},
        "Labels/a.jpg.txt": "0.000000 .1 .1 .1 .1\n1.000000 .1 .1 .1 .1",
    },
    "a list with a prefix": {
        **{"data.yaml": "train: data/train.txt\nnames: [C10, SA]", "train.txt": "data/obj/a.jpg\ndata/obj/b.jpg\n"},
        **{"obj/a.jpg": "", "obj/a.txt": BOXES, "obj/b.jpg": ""},
    },
    "among unrelated broken files": {
        **{"classes.txt": "10C\nAS\n", "a.jpg": "", "a.txt": BOXES, "b.jpg": ""},
        **{"args.yaml": "lr: [", "notes.csv": "café,1".encode("cp1252"), "log.json": "{", "ui.xml": "<a"},
    },
    "labelme": {
        "a.json": json.dumps({"imagePath": "..\\old.jpg", "shapes": [{"label": "10c"}, {"label": "AS"}]}),
        **{"b.json": '{"shapes": []}', "a.jpg": "", "b.jpg": ""},
    },
    "coco without endings": {"set.json": json.dumps(COCO).replace(".jpg", ""), "a.jpg": "", "b.jpg": ""},
    "coco": {"valid/_annotations.coco.json": json.dumps(COCO), "valid/a.jpg": "", "valid/b.jpg": ""},
    "coco apart": {"annotations/instances_val.json": json.dumps(COCO), "val/a.jpg": "", "val/b.jpg": ""},
    "voc": {
        "Annotations/a.xml": VOC.format("<object><name>10c</name></object><object><name>As</name></object>"),
        **{"Annotations/b.xml": VOC.format(""), "JPEGImages/a.jpg": "", "JPEGImages/b.jpg": ""},
    },
    **{
        f"csv {number}": {"My labels.CSV": text, "p/a.jpg": "", "p/b.jpg": ""}
        for number, text in enumerate(
            [
                "image,cards\np/a.jpg,TC AS\np/b.jpg,\n",
                '\ufeffMy cards;;\r\n;;\r\nNo;Cards ;IMAGE\r\n1;"10♣, A♠";p\\a.jpg\r\n;;\r\n2;;p\\b.jpg\r\n',
                "sep=\t\nimage\tcards\np/a.jpg\tten of clubs, ace of spades\np/b.jpg\n",
                "filename,width,height,class,xmin\np/a.jpg,9,9,10C,1\np/a.jpg,9,9,AS,1\np/b.jpg,9,9,,\n",
                "class index,filepaths,labels\n0,p/a.jpg,ten of clubs\n1,p/a.jpg,ace of spades\n2,p/b.jpg,joker",
                "filename, 10C, 2C, AS\np/a.jpg, 1, 0, 1\np/b.jpg, 0, 0, 0\n",
                "image,card\np/a.jpg,TC\np/b.jpg,\np/a.jpg,AS\n",
            ]
        )
    },
}


@pytest.mark.parametrize("name", SETS)
def test_every_format_gives_the_same_cards(tmp_path, name):
    assert listing(make(tmp_path, SETS[name])) == {"a.jpg": "TC AS", "b.jpg": ""}


def test_a_folder_per_card(tmp_path):
    make(
        tmp_path,
        {"test/ace of spades/1.JPG": "", "train/10c/2.png": "", "train/joker/3.jpg": "", "train/10c/._2.png": ""},
    )
    assert listing(tmp_path) == {"1.JPG": "AS", "2.png": "TC", "3.jpg": ""}
    assert load_set(tmp_path).ignored == {"joker": 1}


def test_cards_in_file_names(tmp_path):
    make(tmp_path, {"7H_8S.jpg": "", "IMG_3_king_of_clubs.png": "", "notes.txt": ""})
    assert listing(tmp_path) == {"7H_8S.jpg": "7H 8S", "IMG_3_king_of_clubs.png": "KC"}


def test_unknown_names_are_counted_and_only_rows_are_ordered(tmp_path):
    found = load_set(
        make(
            tmp_path,
            {"a.jpg": "", "labels.csv": "image,cards,scene\na.jpg,7H JK back,row\nb.jpg,7H 8S,Row\nc.jpg,7H 8S,fan"},
        )
    )
    assert found.ignored == {"JK": 1, "back": 1}
    assert [picture.ordered for picture in found.pictures] == [False, True, False]


def test_a_missing_split_is_named(tmp_path):
    (note,) = load_set(make(tmp_path, SETS["roboflow"])).left_out
    assert "split test has no pictures" in note


def test_a_set_runs_no_code(tmp_path):
    mark = tmp_path / "ran"
    files = {
        "data.yaml": f"val: gone\nnames: [AS]\ndownload: touch {mark}\nx: !!python/object/apply:os.mkdir ['{mark}']"
    }
    with pytest.raises(DatasetError, match="tried"):
        load_set(make(tmp_path, files))
    assert not mark.exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no pictures and no labels"),
        ({"data.yaml": "val: images\nnames: [AS]", "images/a.jpg": ""}, "val has no label file"),
        ({"classes.txt": "AS"}, "no pictures beside"),
        ({"labels.csv": "image,cards\na.jpg,7H"}, "none of the pictures"),
        ({"dama_pik.jpg": "", "x%AC29.jpg": ""}, "no card in the names of 2 pictures: dama_pik.jpg"),
        ({"a.jpg": "", "a.xml": VOC.format(""), "b.xml": "<annotation><obj"}, "b.xml is not valid XML"),
        ({"labels.csv": "a,b\n1,2"}, "no header row"),
        ({"labels.csv": "image,cards\n"}, "lists no pictures"),
        ({"labels.csv": "image,cards\na.jpg,7H,8S"}, "line 2: more cells"),
        ({"labels.csv": "image,cards\né.jpg,7H".encode("cp1252")}, "not UTF-8"),
        ({"labels.csv": "image,cards\na.jpg,cat"}, "no label .* names a card"),
        ({"data.yaml": "names: [a"}, "not valid YAML"),
        ({"a.json": "{"}, "not valid JSON"),
        ({"a.xml": "<a"}, "not valid XML"),
    ],
)
def test_refusals_name_their_cause(tmp_path, files, cause):
    with pytest.raises(DatasetError, match=cause):
        load_set(make(tmp_path, files))


def test_damaged_label_files_are_read_or_refused_but_never_crash(tmp_path):
    rng, outcomes = random.Random(5), set()
    for number in range(400):
        files = dict(rng.choice(list(SETS.values())))
        name = rng.choice([name for name, text in files.items() if text and isinstance(text, str)])
        at = rng.randrange(len(files[name]))
        files[name] = (
            files[name][:at] + rng.choice(["", '"', "\n", ":", "[", "\0", ","]) + files[name][at + rng.randint(0, 9) :]
        )
        try:
            outcomes.add(bool(load_set(make(tmp_path / str(number), files)).pictures))
        except DatasetError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
