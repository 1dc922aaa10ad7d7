package dev.soundcheck.server.internal;

import dev.soundcheck.counterexamples.internal.export.Format;
import dev.soundcheck.runner.internal.command.ExportRun;
import dev.soundcheck.runner.internal.command.GeneralizeRun;
import dev.soundcheck.runner.internal.command.InferRun;
import dev.soundcheck.runner.internal.command.ProveRun;
import dev.soundcheck.runner.internal.report.JsonLines;
import dev.soundcheck.runner.internal.result.Sink;
import dev.soundcheck.runner.internal.schedule.OrderedExecutor;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.server.internal.page.Cards;
import dev.soundcheck.text.SourceText;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The runner's commands, as the server offers them. */
final class Tools {
  /** A request has one core, so that a large one cannot starve the others. */
  private static final OrderedExecutor ONE_CORE = new OrderedExecutor(1);

  /** A command that gives verdicts. */
  private interface Command {
    void run(Request request, Sink sink);
  }

  private Tools() {}

  static Map<String, Tool> byPath() {
    Map<String, Tool> tools = new HashMap<>();
    tools.put("/prove", Tools::prove);
    tools.put("/page/prove", forPage(Tools::prove));
    tools.put("/page/infer", forPage(Tools::infer));
    tools.put("/page/generalize", forPage(Tools::generalize));
    for (Format format : Format.values()) {
      tools.put("/page/" + format, (request, out) -> export(format, request, out));
    }
    // Like any request, this one cancels the page's last.
    tools.put("/page/stop", (request, out) -> {});
    return tools;
  }

  private static Tool forPage(Command command) {
    return (request, out) ->
        command.run(
            request, new Cards(SourceText.read(request.in(), "-"), request.verifier(), out));
  }

  private static void prove(Request request, Sink sink) {
    new ProveRun(request.checker(), request.names(), Semantics.LLVM, request.in())
        .run(Request.FILES, ONE_CORE, sink);
  }

  private static void infer(Request request, Sink sink) {
    new InferRun(request.checker(), request.names(), request.in())
        .run(Request.FILES, ONE_CORE, sink);
  }

  private static void generalize(Request request, Sink sink) {
    new GeneralizeRun(request.checker(), request.names(), request.in())
        .run(Request.FILES, ONE_CORE, sink);
  }

  private static void export(Format format, Request request, JsonLines out) throws IOException {
    StringWriter document = new StringWriter();
    new ExportRun(
            format,
            request.verifier(),
            request.names(),
            request.in(),
            Optional.empty(),
            out::accept)
        .toStream(Request.FILES, ONE_CORE, document);
    if (!document.getBuffer().isEmpty()) {
      out.write(Map.of("file", format.fileName("exported"), "document", document.toString()));
    }
  }
}
