package dev.soundcheck.runner.internal.command;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.runner.internal.input.InputFile;
import dev.soundcheck.runner.internal.result.UsageException;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.internal.Names;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the function and the arguments that a user names. */
public final class Invocation {
  private static final int MOST_NAMES = 12;

  private Invocation() {}

  /**
   * Returns the function {@code name} of {@code module}, or its only one if there is no name.
   *
   * @throws dev.soundcheck.runner.internal.result.UsageException if there is no such function
   */
  public static IrFunction function(IrModule module, @Nullable String name) {
    List<IrModule.Definition> all = module.definitions();
    String file = module.source().name();
    if (all.isEmpty()) {
      throw new InputException(file, InputFile.NO_FUNCTION);
    }
    if (name == null && all.size() == 1) {
      return all.get(0).function();
    }
    String bare = name == null ? null : name.replaceFirst("^@", "");
    Optional<IrFunction> found = bare == null ? Optional.empty() : module.function(bare);
    if (found.isPresent()) {
      return found.get();
    }
    List<String> names = all.stream().limit(MOST_NAMES).map(d -> Names.global(d.name())).toList();
    throw new UsageException(
        (bare == null
                ? file + " defines several functions"
                : file + " has no " + Names.global(bare))
            + "; give --function one of "
            + String.join(", ", names)
            + (all.size() > MOST_NAMES ? ", ..." : ""));
  }

  /**
   * Reads one value for each parameter of a modelled type, and the memory that {@link
   * ArgumentMemory} describes. If the pointers are all left out, each points to a page of zeros.
   *
   * @throws dev.soundcheck.runner.internal.result.UsageException if there are too few or too many,
   *     or one does not fit
   */
  public static Inputs inputs(IrFunction function, List<String> words) {
    List<String> texts = words.stream().filter(word -> !ArgumentMemory.isAssignment(word)).toList();
    List<Parameter> given =
        function.parameters().stream().filter(parameter -> parameter.type().isModelled()).toList();
    boolean omitted =
        texts.size() == given.stream().filter(p -> !p.type().mayHoldPointer()).count();
    if (given.size() != texts.size() && !omitted) {
      String wanted =
          given.stream()
              .map(parameter -> parameter.type() + " " + Names.local(parameter.name()))
              .collect(Collectors.joining(", ", "(", ")"));
      throw new UsageException(
          function + " takes " + wanted + ", so give " + given.size() + ", not " + texts.size());
    }
    List<Constant> arguments = new ArrayList<>();
    Iterator<String> text = texts.iterator();
    String subject = "the globals";
    try {
      ArgumentMemory memory = new ArgumentMemory(function);
      for (Parameter parameter : function.parameters()) {
        subject = "the argument " + Names.local(parameter.name());
        Type type = parameter.type();
        if (!type.isModelled() || (omitted && type.mayHoldPointer())) {
          arguments.add(type.equals(Type.POINTER) ? memory.zeros() : Constant.VOID);
        } else {
          arguments.add(memory.read(parameter, text.next()));
        }
      }
      for (String assignment : words.stream().filter(ArgumentMemory::isAssignment).toList()) {
        subject = assignment;
        memory.assign(assignment);
      }
      subject = "the memory";
      return Inputs.of(arguments).withMemory(memory.blocks());
    } catch (InputException e) {
      throw new UsageException(subject + ": " + e.reason());
    }
  }
}
