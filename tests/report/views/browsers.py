"""Starting Chromium, Firefox and WebKit, with their own traffic switched off."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from glob import glob

import pytest
from selenium import webdriver

_CHROMIUM_SWITCHES = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
_SCREEN = "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.safebrowsing.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "dom.push.connection.enabled": False,
}


def _program(*names):
    """Given its path, Selenium does not try to download it."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = _program("chromium", "google-chrome")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for switch in _CHROMIUM_SWITCHES + ["--no-sandbox"] * is_root:
        options.add_argument(switch)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver"))) as driver:
        yield driver


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("--headless")
    for name, value in _FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    with webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    """It has no headless mode, so it gets a screen that nobody sees."""
    options = webdriver.WebKitGTKOptions()
    options.binary_location = _program("MiniBrowser", *glob("/usr/lib/*/webkit2gtk-*/MiniBrowser"))
    options.add_argument("--automation")
    path = _program("WebKitWebDriver")
    command = [_program("Xvfb"), *_SCREEN]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            unaccelerated = {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            service = webdriver.WebKitGTKService(path, env=os.environ | display | unaccelerated)
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()
