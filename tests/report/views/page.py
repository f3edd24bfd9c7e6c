"""A result's page in a browser, as a reader uses it."""

import base64
import shutil
import subprocess

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait


class Page:
    def __init__(self, driver, path):
        self.driver, self.path = driver, path

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def each(self, selector, expression):
        """The value of a JavaScript expression of `e`, for each element."""
        elements = "[...document.querySelectorAll(arguments[0])]"
        return self.run(f"return {elements}.map((e) => {expression})", selector)

    def texts(self, selector):
        return self.each(selector, "e.innerText.trim()")

    def text(self, selector):
        return self.texts(selector)[0]

    def boxes(self, selector):
        return self.each(selector, "e.getBoundingClientRect().toJSON()")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    @property
    def rows(self):
        return self.each("#rows > tbody", "+e.dataset.row")

    @property
    def status(self):
        return self.text("#count")

    def click(self, target):
        element = self.find(target) if isinstance(target, str) else target
        self.run("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", element)
        element.click()

    def section(self, title):
        """A selector for the section with this title."""
        at = self.each("section, details.further", "e.querySelector('h2, strong')?.textContent")
        self.run(
            "document.querySelectorAll('section, details.further')[arguments[0]].id = arguments[1]",
            at.index(title),
            name := f"section-{at.index(title)}",
        )
        return f"#{name}"

    def lines(self, title):
        cells = "[...e.cells].map((cell) => cell.textContent.trim())"
        return self.each(f"{self.section(title)} tbody tr", cells)

    def follow(self, title, line, column=0):
        """Click in the line that has a cell with this text. It gives the rows that then show."""
        at = next(at for at, cells in enumerate(self.lines(title)) if line in cells)
        cell = f"tbody tr:nth-child({at + 1}) td:nth-child({column + 1})"
        self.click(f"{self.section(title)} {cell}")
        return sorted(self.rows)

    def type(self, text):
        """At once, as pasting does."""
        script = "e.value = arguments[1]; e.dispatchEvent(new Event('input', {bubbles: true}))"
        self.run(f"const e = arguments[0]; {script}", self.find("#filter"), text)

    def choose(self, kind):
        Select(self.find("#kind")).select_by_value(kind)

    def reopen(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)

    def narrow(self, width):
        """It moves into a frame, since a browser's window cannot be as narrow as a phone."""
        if self.run("return window === top"):
            host = self.path.with_name("frame.html")
            frame = f'<iframe src="{self.driver.current_url}" height="640" style="border:0">'
            host.write_text(f'<!doctype html><link rel="icon" href="data:,">{frame}</iframe>')
            self.driver.get(host.as_uri())
        self.driver.switch_to.default_content()
        self.run("const e = document.querySelector('iframe'); e.width = arguments[0]", width)
        self.driver.switch_to.frame(0)
        WebDriverWait(self.driver, 30, 0.05).until(lambda _: self.run("return innerWidth") == width)

    @property
    def overflow(self):
        """By how much it scrolls sideways."""
        return self.run("const e = document.documentElement; return e.scrollWidth - e.clientWidth")

    def printed(self):
        """The text of each sheet of A4. The PDF lies beside the page."""
        if self.driver.name == "MiniBrowser" or not shutil.which("pdftotext"):
            pytest.skip("needs Poppler, and a driver that prints")
        options = PrintOptions()
        options.page_width, options.page_height = 21.0, 29.7
        pdf = self.path.with_suffix(".pdf")
        pdf.write_bytes(base64.b64decode(self.driver.print_page(options)))
        text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], encoding="utf-8")
        return [" ".join(sheet.split()) for sheet in text.split("\f")[:-1]]

    def use_the_style_for_paper(self):
        """On the screen, where its boxes can be measured."""
        self.run("""
            for (const { media } of document.styleSheets[0].cssRules) {
              if (/print|screen/.test(media?.mediaText)) {
                media.mediaText = media.mediaText.includes("print") ? "all" : "not all";
              }
            }""")
