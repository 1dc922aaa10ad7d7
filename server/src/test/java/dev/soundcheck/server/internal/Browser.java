package dev.soundcheck.server.internal;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** A headless Chromium, with what the tests ask of the page. */
final class Browser implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  final ChromeDriver driver;

  /** Starts the browser, or skips the test if it is not installed. */
  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(installed("chromium"))
            .addArguments(
                "--headless",
                "--window-size=1280,800",
                "--disable-gpu",
                "--disable-quic",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // Chromium has no sandbox for root, and will not start.
    }
    ChromeDriverService service =
        new ChromeDriverService.Builder().usingDriverExecutable(installed("chromedriver")).build();
    driver = new ChromeDriver(service, options);
    driver.manage().timeouts().implicitlyWait(PATIENCE);
  }

  /** Waits for an element. */
  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** Waits for the end of a run that shows an element. */
  WebElement result(String selector) {
    return find("[data-state=done] " + selector);
  }

  void press(String label) {
    driver.findElement(By.xpath("//body[@data-state='done']//button[.='" + label + "']")).click();
  }

  String editorText() {
    return (String)
        driver.executeScript("return document.querySelector('.CodeMirror').CodeMirror.getValue()");
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static File installed(String program) {
    Optional<File> found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(folder -> new File(folder, program))
            .filter(File::canExecute)
            .findFirst();
    assumeTrue(found.isPresent(), program + " is not installed; Debian has it in chromium-driver");
    return found.orElseThrow();
  }
}
