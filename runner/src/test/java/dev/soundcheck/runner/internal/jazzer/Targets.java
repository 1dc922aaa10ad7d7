package dev.soundcheck.runner.internal.jazzer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.counterexamples.Entry;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Validator;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.rule.internal.Instance;
import dev.soundcheck.rule.internal.Rule;
import dev.soundcheck.rule.internal.RuleEntry;
import dev.soundcheck.rule.internal.RuleReader;
import dev.soundcheck.rule.internal.Typing;
import dev.soundcheck.runner.internal.audit.ScevOutput;
import dev.soundcheck.runner.internal.audit.ScevStatement;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.SourceText;
import dev.soundcheck.verify.claim.Claims;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Jazzer's entry points, one for each reader; {@code .ci/fuzz} runs them. A reader may refuse its
 * input, and must throw nothing else. What it accepts must be fit for the next step.
 */
public final class Targets {
  private Targets() {}

  private static <T> Optional<T> read(byte[] bytes, Function<SourceText, T> reader)
      throws IOException {
    try {
      return Optional.of(reader.apply(SourceText.read(new ByteArrayInputStream(bytes), "input")));
    } catch (InputException refused) {
      return Optional.empty();
    }
  }

  /** A modelled function prints as text that reads back the same. */
  public static final class Ir {
    private Ir() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read(bytes, IrReader::read).ifPresent(Ir::check);
    }

    private static void check(IrModule module) {
      module.definitions().forEach(IrModule.Definition::comments);
      for (IrFunction function : module.functions()) {
        if (function.unmodelled().isEmpty()) {
          String text = IrPrinter.print(function);
          IrFunction again = IrReader.function(text);
          assertEquals(Optional.empty(), again.unmodelled(), text);
          assertEquals(text, IrPrinter.print(again));
        }
      }
    }
  }

  /** A rule prints as text that reads back the same, and its typings give valid functions. */
  public static final class Rules {
    private Rules() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      for (RuleEntry entry : read(bytes, RuleReader::read).orElse(List.of())) {
        if (entry instanceof RuleEntry.Parsed parsed) {
          check(parsed.rule());
        }
      }
    }

    private static void check(Rule rule) {
      Rule again = RuleReader.rule(rule.toString());
      assertEquals(rule.precondition(), again.precondition());
      assertEquals(rule.source(), again.source());
      assertEquals(rule.target(), again.target());
      Iterator<Typing> typings = rule.types().typings(1, 64).iterator();
      for (int i = 0; i < 2 && typings.hasNext(); i++) {
        Instance instance = new Instance(rule, typings.next());
        assertEquals(Optional.empty(), Validator.check(instance.source()));
        assertEquals(Optional.empty(), Validator.check(instance.target()));
      }
    }
  }

  /** A stored entry can be described and drawn, and replays alike when it is read again. */
  public static final class Entries {
    private Entries() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      read(bytes, Entry::read).ifPresent(Entries::check);
    }

    private static void check(Entry entry) {
      Entry again = Entry.read(SourceText.of(entry.text(), "again"));
      assertEquals(entry.refutation().inputs(), again.refutation().inputs());
      // A loop or a choice may rightly take long to replay.
      if (!entry.text().matches("(?s).*(br |switch|undef|times).*")) {
        assertEquals(entry.refutation().reproduce(), again.refutation().reproduce());
        assertEquals(entry.refutation().explain(), again.refutation().explain());
        assertEquals(entry.dot(), again.dot());
      }
    }
  }

  /** The input is a module and then opt's output. Each statement can be written as a claim. */
  public static final class Scev {
    private Scev() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      String text = new String(bytes, UTF_8);
      int cut = Math.max(0, text.indexOf("Printing analysis"));
      ScevOutput output = new ScevOutput(text.substring(cut));
      Optional<IrModule> module = read(text.substring(0, cut).getBytes(UTF_8), IrReader::read);
      for (IrFunction function : module.map(IrModule::functions).orElse(List.of())) {
        for (ScevStatement said : output.about(function).orElse(List.of())) {
          if (said.statement().isPresent()) {
            assertEquals(said.text(), Claims.about(function, said.text()).toString());
          }
        }
      }
    }
  }
}
