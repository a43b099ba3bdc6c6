"""A page as a person reads and uses it: controls by their labels, and text as it is shown."""

import time
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from .conftest import settle

_READ = r"""() => {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const text = element => element.innerText.replaceAll("\u2060", "").trim();
  const controls = {};
  const note = (widget, value) => {
    const label = widget.querySelector("[data-testid=stWidgetLabel]").textContent.trim();
    controls[label] = value;
  };
  for (const box of all(".stNumberInput, .stSelectbox"))
    note(box, box.querySelector("input").value);
  for (const slider of all(".stSlider"))
    note(slider, text(slider.querySelector("[data-testid=stSliderThumbValue]")));
  for (const group of all(".stButtonGroup"))
    note(group, all("[aria-checked=true]", group).map(text).join());
  for (const toggle of all(".stCheckbox"))
    note(toggle, toggle.querySelector("input").checked ? "on" : "");
  for (const caption of all(".st-key-folded"))
    for (const part of text(caption).split(" · ").slice(1)) {
      const [label, value] = part.split(": ");
      controls[label] ??= value.replaceAll(",", "");
    }
  return {
    title: text(document.querySelector("h1")),
    controls,
    verdict: all(".st-key-verdict, .st-key-question").map(text).join(),
    answer: all(".st-key-answer .stMarkdown, .stTable").map(text).join("\n"),
    step: all(".st-key-step_title [data-testid=stCaptionContainer]").map(text).join(),
    code: all(".stCode code").map(code => code.textContent),
    upload: all("button").map(text).find(label => /Close /.test(label))?.split("Close ")[1] ?? null,
    alerts: all("[data-testid=stAlertContentError]").map(text),
    is_busy: !all("[data-test-script-state=notRunning]").length || all(".stSkeleton").length > 0,
  };
}"""


@dataclass(frozen=True)
class Seen:
    title: str
    controls: dict  # by label; with those that a caption names while they are folded away
    verdict: str
    answer: str
    step: str  # of the guided path
    code: list
    upload: str | None  # the file's name
    alerts: list
    is_busy: bool


def eventually(check, seconds=20):
    deadline = time.monotonic() + seconds
    while True:
        try:
            return check()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


class Screen:
    def __init__(self, page):
        self.page = page

    @property
    def path(self):
        return urlsplit(self.page.evaluate("location.href")).path

    @property
    def address(self):
        return dict(parse_qsl(self.page.evaluate("location.search")[1:]))

    def read(self):
        self.page.locator("h1").wait_for()
        return Seen(**self.page.evaluate(_READ))

    def shows(self, expected):
        """Controls' values, by their labels."""

        def check():
            controls = self.read().controls
            assert {label: controls.get(label) for label in expected} == expected

        eventually(check)

    def _widget(self, label):
        named = self.page.get_by_test_id("stWidgetLabel").get_by_text(label, exact=True)
        return self.page.locator(".stElementContainer").filter(has=named)

    def has(self, label):
        return self._widget(label).count() == 1

    def _open_list(self, widget):
        widget.scroll_into_view_if_needed()
        self.page.wait_for_timeout(150)  # a scroll would close it again
        widget.get_by_role("button", name="Open").click()

    def options(self, label):
        widget = self._widget(label)
        if not widget.get_by_role("combobox").count():
            return widget.get_by_role("radio").all_inner_texts()
        self._open_list(widget)
        self.page.get_by_role("option").first.wait_for()
        names = self.page.get_by_role("option").all_inner_texts()
        self.page.keyboard.press("Escape")
        return names

    def choose(self, label, option):
        widget = self._widget(label)
        if widget.get_by_role("combobox").count():
            self._open_list(widget)
            self.page.get_by_role("option", name=option, exact=True).click()
        else:
            widget.get_by_role("radio", name=option, exact=True).click()
        settle(self.page)

    def type(self, label, value):
        box = self._widget(label).get_by_role("spinbutton")
        box.fill(str(value))
        box.press("Enter")
        settle(self.page)

    def slide(self, label, key):
        self._widget(label).get_by_role("slider").press(key)
        settle(self.page)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        settle(self.page)

    def visit(self, name):
        self.page.locator(".st-key-navigation").get_by_text(name).click()
        settle(self.page)

    def upload(self, name, content):
        if not self.page.locator("input[type=file]").count():
            self.click("Your own")
        file = {"name": name, "mimeType": "text/csv", "buffer": content}
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.page.locator("input[type=file]").set_input_files(file)
        settle(self.page)
