"""Headless Chromium, pointed at the page."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

from harness.waiting import wait_until

# Not loopback to the browser, which so withholds what it does from plain HTTP on a LAN.
HOST = "contest.test"
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND",
]
DESKTOP = (1440, 900)
PHONE = (390, 844)
PROJECTOR = (1920, 1080)


class Browser:
    """Finds elements by CSS selector, and waits for what a test expects."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        # Chromium will not start as root with its sandbox.
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service("chromedriver"), options=options)
        self.run = self.driver.execute_script
        self.resize(DESKTOP)

    def open(self, port, route=""):
        """Loads the page afresh, as following a link from elsewhere does."""
        self.driver.get("about:blank")
        self.driver.get(f"http://{HOST}:{port}/#{route}")

    def resize(self, size):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def find(self, selector, text=""):
        """Waits for an element that is shown and has this text in it."""
        script = """
            const [selector, text] = arguments;
            return [...document.querySelectorAll(selector)].find(
                (element) => element.checkVisibility() && element.textContent.includes(text));"""
        return wait_until(lambda: self.run(script, selector, text))

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.run(script, selector)

    def press(self, keys):
        webdriver.ActionChains(self.driver).send_keys(keys).perform()

    def submit(self, form, **fields):
        for name, value in fields.items():
            field = self.find(f"{form} [name={name}]")
            # ChromeDriver cannot type beyond the Basic Multilingual Plane.
            self.run("arguments[0].value = arguments[1]", field, value)
        self.find(f"{form} button:enabled").click()

    def save(self, button, folder):
        """Presses a button that saves a file, and returns the file's bytes."""
        folder.mkdir()
        behaviour = {"behavior": "allow", "downloadPath": str(folder)}
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
        self.find("button", button).click()
        [file] = wait_until(lambda: [f for f in folder.glob("[!.]*") if f.suffix != ".crdownload"])
        return file.read_bytes()

    def reset(self):
        """Leaves the page. Returns its script errors and breaches of the security policy."""
        self.run("if (location.host) localStorage.clear()")
        self.driver.get("about:blank")
        self.resize(DESKTOP)
        return [entry for entry in self.driver.get_log("browser") if entry["source"] != "network"]
