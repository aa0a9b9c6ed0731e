"""Opens reports from disk in headless Chromium. A console error or a request fails the test."""

import json

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from support.chromium import start_chromium


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.url = None

    def open(self, result, link=""):
        self.url = (result.folder / "report.html").as_uri()
        self.driver.get("about:blank")
        self.driver.get(self.url + link)

    def emulate(self, width=1280, scheme="light", media="screen", script=True):
        command = self.driver.execute_cdp_cmd
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        command("Emulation.setDeviceMetricsOverride", size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        command("Emulation.setEmulatedMedia", {"media": media, "features": features})
        command("Emulation.setScriptExecutionDisabled", {"value": not script})

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def until_redrawn(self, action):
        before = self.one("#browser > *")
        action()
        WebDriverWait(self.driver, 20, 0.02).until(lambda _: self.one("#browser > *") != before)

    def click(self, element):
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def follow(self, selector, text=None):
        """Clicks the first such link, and waits for the view that it leads to."""
        link = next(link for link in self.all(selector) if text is None or link.text == text)
        self.until_redrawn(lambda: self.click(link))

    def unfold(self, title):
        """Opens a fold of the sample in view, and returns it."""
        summary = next(one for one in self.all("#browser summary") if one.text.startswith(title))
        self.click(summary)
        return summary.find_element(By.XPATH, "..")

    def listed(self):
        return self.texts(".list tbody a")

    def requests(self):
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        sent = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        return [one["request"]["url"] for one in sent if one["documentURL"].startswith("file:")]


@pytest.fixture(scope="session")
def driver():
    with start_chromium(logs=True) as started:
        yield started


@pytest.fixture
def page(driver):
    opened = Page(driver)
    opened.emulate()
    yield opened
    requests, messages = opened.requests(), driver.get_log("browser")
    assert opened.url in requests
    assert [url for url in requests if not url.endswith("/report.html") and url != "data:,"] == []
    assert messages == []
