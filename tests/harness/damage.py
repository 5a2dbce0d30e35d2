"""Ways in which a clone can break."""

import shutil


def overwrite(files, content=b"\0" * 64):
    files = [file for file in files if file.is_file()]
    assert files
    for file in files:
        file.chmod(0o644)
        file.write_bytes(content)


CLONE_DAMAGE = {
    "zeroed packs": lambda clone: overwrite(clone.glob("objects/pack/*")),
    "empty objects": lambda clone: overwrite(clone.glob("objects/??/*"), b""),
    "lost objects": lambda clone: [shutil.rmtree(folder) for folder in clone.glob("objects/??")],
    "lost folder": lambda clone: shutil.rmtree(clone / "objects"),
    "references": lambda clone: overwrite(clone.glob("refs/**/*"), b"junk"),
    "settings": lambda clone: overwrite([clone / "config"], b"[[["),
    "head": lambda clone: (clone / "HEAD").unlink(),
}
