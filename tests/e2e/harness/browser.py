"""Headless Chromium or Firefox, pointed at the page."""

import contextlib
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.support.expected_conditions import alert_is_present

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
FIREFOX_PREFERENCES = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "datareporting.policy.dataSubmissionEnabled": False,
    "extensions.update.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    # No name is looked up, so it reaches nothing but the address that it is given.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}
DESKTOP = (1440, 900)
PHONE = (390, 844)
PROJECTOR = (1920, 1080)


class Browser:
    """Finds elements by CSS selector, and waits for what a test expects."""

    host = HOST

    def __init__(self):
        options = webdriver.ChromeOptions()
        options.accept_insecure_certs = True  # Those of the tests' own authority.
        options.binary_location = shutil.which("chromium")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        # Chromium will not start as root with its sandbox.
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        self.driver = webdriver.Chrome(service=Service("chromedriver"), options=options)
        self.run = self.driver.execute_script
        self.resize(DESKTOP)

    def open(self, port, route="", scheme="http"):
        """Loads the page afresh, as following a link from elsewhere does."""
        self.driver.get("about:blank")
        self.driver.get(f"{scheme}://{self.host}:{port}/#{route}")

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

    def answer(self, yes=True):
        """Waits for the page to ask a question, answers it, and returns it."""
        dialog = wait_until(lambda: alert_is_present()(self.driver))
        question = dialog.text
        dialog.accept() if yes else dialog.dismiss()
        return question

    @contextlib.contextmanager
    def other_tab(self):
        first = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        try:
            yield
        finally:
            self.driver.close()
            self.driver.switch_to.window(first)

    def submit(self, form, **fields):
        for name, value in fields.items():
            field = self.find(f"{form} [name={name}]")
            # ChromeDriver cannot type beyond the Basic Multilingual Plane.
            self.run("arguments[0].value = arguments[1]", field, value)
        self.find(f"{form} button:enabled").click()

    def save(self, button, folder):
        """Presses a button or a link that saves a file, and returns the file's bytes."""
        folder.mkdir()
        behaviour = {"behavior": "allow", "downloadPath": str(folder)}
        self.driver.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
        self.find("button, a", button).click()
        [file] = wait_until(lambda: [f for f in folder.glob("[!.]*") if f.suffix != ".crdownload"])
        return file.read_bytes()

    def reset(self):
        """Leaves the page. Returns its script errors and breaches of the security policy."""
        self.run("if (location.host) localStorage.clear()")
        self.driver.get("about:blank")
        self.resize(DESKTOP)
        return [entry for entry in self.driver.get_log("browser") if entry["source"] != "network"]


class Firefox(Browser):
    """It cannot `resize`, `save` or `reset`, which go through Chromium's own protocol."""

    host = "127.0.0.1"

    def __init__(self):
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        options.add_argument("--headless")
        for name, value in FIREFOX_PREFERENCES.items():
            options.set_preference(name, value)
        service = FirefoxService(shutil.which("geckodriver"), log_path=os.devnull)
        self.driver = webdriver.Firefox(service=service, options=options)
        self.run = self.driver.execute_script
