import pytest

from fifthcard.core.files import replacing


def test_a_file_is_replaced_only_by_a_whole_one(tmp_path):
    path = tmp_path / "a.txt"
    with replacing(path) as unfinished:
        unfinished.write_text("old")
        assert not path.exists()
    with pytest.raises(OSError, match="full"), replacing(path) as unfinished:
        unfinished.write_text("ne")
        raise OSError("the disk is full")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.txt", "old")]
