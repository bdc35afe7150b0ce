"""Records the demo, and saves it as the README's animation. Run it with no deck of your own stored."""

import subprocess
import sys
import tempfile
from pathlib import Path

import av

SIZE, EVERY, FRAME_MILLISECONDS = (800, 450), 2, 67

with tempfile.TemporaryDirectory() as folder:
    clip = Path(folder, "demo.mp4")
    subprocess.run([sys.executable, "-P", "-m", "fifthcard", "demo", "--no-window", "-o", clip], check=True)
    with av.open(clip) as video:
        first, *rest = [frame.to_image().resize(SIZE) for frame in video.decode(video=0)][::EVERY]
first.save(Path(__file__).with_name("reveal.webp"), append_images=rest, duration=FRAME_MILLISECONDS, quality=70)
