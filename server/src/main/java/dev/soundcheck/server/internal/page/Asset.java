package dev.soundcheck.server.internal.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.soundcheck.runner.internal.report.Drawings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * A text that the page loads.
 *
 * @param type its media type
 */
public record Asset(String type, String content) {
  private static final List<String> OWN =
      List.of(
          "playground.css",
          "icon.svg",
          "main.js",
          "cards.js",
          "client.js",
          "dom.js",
          "editor.js",
          "link.js",
          "options.js",
          "results.js",
          "syntax.js");

  private static final List<String> EDITOR =
      List.of(
          "LICENSE",
          "lib/codemirror.css",
          "lib/codemirror.js",
          "addon/comment/comment.js",
          "addon/edit/matchbrackets.js",
          "addon/mode/simple.js",
          "addon/runmode/runmode.js");

  /** Returns every asset by its path. Nothing else on the class path can be asked for. */
  public static Map<String, Supplier<Asset>> byPath() {
    Map<String, Supplier<Asset>> assets = new HashMap<>();
    assets.put("/", () -> load("index.html"));
    OWN.forEach(name -> assets.put("/page/" + name, () -> load(name)));
    EDITOR.forEach(name -> assets.put("/page/codemirror/" + name, () -> load(editor() + name)));
    assets.put("/page/drawings.css", () -> text("css", Drawings.style()));
    assets.put("/page/menu", () -> new Asset("application/json", Menu.json()));
    return assets;
  }

  /** Returns an asset of the type {@code text/subtype}. */
  public static Asset text(String subtype, String content) {
    return new Asset("text/" + subtype + "; charset=utf-8", content);
  }

  static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(Asset.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Asset load(String name) {
    String content = resource(name);
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "html" -> text("html", content);
      case "css" -> text("css", content);
      case "js" -> text("javascript", content);
      case "svg" -> new Asset("image/svg+xml", content);
      default -> text("plain", content);
    };
  }

  /** A WebJar keeps its files in a folder that is named by its version. */
  private static String editor() {
    String properties = resource("/META-INF/maven/org.webjars.npm/codemirror/pom.properties");
    String version = properties.replaceFirst("(?sm).*^version=(\\S+).*", "$1");
    return "/META-INF/resources/webjars/codemirror/" + version + "/";
  }
}
