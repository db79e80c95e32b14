"""Build the wheel, install it outside the checkout, and open `tdi demo` from there in a browser."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

with tempfile.TemporaryDirectory() as scratch:
    site = Path(scratch, "site")
    subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", scratch], check=True)
    wheel = next(Path(scratch).glob("*.whl"))
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, wheel], check=True)
    # -S leaves out the editable install, so nothing can come from the checkout.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(site), *libraries]),
        "PYTHONUNBUFFERED": "1",
    }
    command = [sys.executable, "-S", site / "bin" / "tdi", "demo", "--workspace", "demo.db"]
    with subprocess.Popen(command, cwd=scratch, env=environment, stdout=subprocess.PIPE, text=True) as demo:
        try:
            address = next(line.split()[-1] for line in demo.stdout or () if "URL: " in line)
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(address)
                expect(page.get_by_text("Synthetic sample")).to_be_visible(timeout=60_000)
                expect(page.get_by_role("heading", name="Gullwing Point")).to_be_visible(timeout=60_000)
        finally:
            demo.kill()
print("The wheel serves its own pages and sample.")
