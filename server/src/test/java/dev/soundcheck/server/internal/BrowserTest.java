package dev.soundcheck.server.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Uses the page as a person does. */
@Tag("slow")
class BrowserTest {
  private static final String WRONG =
      """
      ; <b>größer</b> & ≠
      define i8 @src(i8 %x) {
      %r = add i8 %x, 1
      ret i8 %r
      }
      define i8 @tgt(i8 %x) {
      %r = add nsw i8 %x, 1
      ret i8 %r
      }""";

  private static Browser browser;

  private Playground server;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void stopBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @BeforeEach
  void openThePage() throws IOException {
    server = start(0);
    browser.driver.get(server.url().toString());
    browser.result("article");
  }

  @AfterEach
  void stopServer() {
    server.close();
  }

  @Test
  void aWrongFoldIsTypedRefutedRepairedAndShared() {
    browser.driver.manage().logs().get(LogType.BROWSER);
    replaceText(WRONG);
    assertEquals("%x = 127", browser.result(".refuted .inputs").getText());
    assertEquals("poison: 127 + 1 overflows", browser.result("#editor .value.first").getText());

    browser.press("Find a repair");
    browser.press("Apply");
    browser.result("article.proved");
    assertEquals(WRONG.replace("nsw ", ""), browser.editorText());

    browser.find("[name=undef]").click();
    browser.find("[name=timeout]").sendKeys(Keys.chord(Keys.CONTROL, "a"), "7");
    browser.result("article.proved");
    assertEquals(
        List.of(),
        browser.driver.manage().logs().get(LogType.BROWSER).getAll().stream()
            .map(LogEntry::getMessage)
            .toList(),
        "no script fails, and nothing breaks the security policy");

    String link = browser.driver.getCurrentUrl();
    browser.driver.switchTo().newWindow(WindowType.TAB).get(link);
    browser.result("article.proved");
    assertEquals(WRONG.replace("nsw ", ""), browser.editorText());
    assertFalse(browser.find("[name=undef]").isSelected());
    assertEquals("7", browser.find("[name=timeout]").getDomProperty("value"));
  }

  @Test
  void anErrorIsUnderlinedAndMarkupInItStaysText() {
    replaceText("define i8 @f() {\nret i8 %\"<i>\"\n}");
    assertEquals("%\"<i>\"", browser.result("#editor .mistake").getText());
    assertTrue(browser.result(".error .reason").getText().contains("%\"<i>\""));
  }

  @Test
  void thePageSaysWhenTheServerHasGoneAndGoesOnWhenItIsBack() throws IOException {
    int port = server.url().getPort();
    server.close();
    replaceText("%r = add %x, 0\n=>\n%r = %x");
    assertTrue(browser.find("[data-state=failed] #notice").getText().contains("server has gone"));
    server = start(port);
    browser.result("article.proved");
    assertFalse(browser.find("#notice").isDisplayed());
  }

  @Test
  void aDamagedLinkSaysSo() {
    String link = browser.driver.getCurrentUrl();
    browser.driver.get(link.substring(0, link.length() - 20));
    assertTrue(browser.find("#notice:not([hidden])").getText().contains("damaged"));
  }

  /** Types over the whole text, and leaves the editor by the keyboard. */
  private static void replaceText(String text) {
    browser.find(".CodeMirror").click();
    WebElement input = browser.driver.switchTo().activeElement();
    input.sendKeys(Keys.chord(Keys.CONTROL, "a"), text, Keys.TAB);
    assertEquals("Prove", browser.driver.switchTo().activeElement().getText());
  }

  private static Playground start(int port) throws IOException {
    return new Playground(
        new Playground.Settings("127.0.0.1", port, List.of(), 1, Duration.ofMinutes(1)));
  }
}
