package dev.soundcheck.runner.internal.check;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrModule.Definition;
import dev.soundcheck.runner.internal.input.NameFilter;
import dev.soundcheck.runner.internal.result.Item;
import dev.soundcheck.runner.internal.result.Origin;
import dev.soundcheck.runner.internal.schedule.Task;
import dev.soundcheck.text.InputException;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Claim;
import dev.soundcheck.verify.Result;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.ModuleChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds which function should refine which, and makes a task of each pair. */
public final class PairTasks {
  private static final String SOURCE = "src";
  private static final String TARGET = "tgt";

  /** Names that are surely meant as half of a pair, as {@code @srcloc} is not. */
  private static final Pattern HALF = Pattern.compile("(src|tgt)([^a-zA-Z].*)?", Pattern.DOTALL);

  private final BiFunction<Origin, Claim, Item.Builder> check;
  private final NameFilter names;

  public PairTasks(BiFunction<Origin, Claim, Item.Builder> check, NameFilter names) {
    this.check = check;
    this.names = names;
  }

  /**
   * Pairs {@code @src...} with {@code @tgt...}, and reports each other function that is invalid.
   */
  public List<Task> within(IrModule module) {
    List<Task> tasks = new ArrayList<>();
    List<Definition> all = new ArrayList<>(module.definitions());
    module.aliases().stream().filter(alias -> alias.name().startsWith(SOURCE)).forEach(all::add);
    for (Definition definition : all) {
      String name = definition.name();
      boolean isSource = name.startsWith(SOURCE);
      String otherName =
          isSource || name.startsWith(TARGET)
              ? (isSource ? TARGET : SOURCE) + name.substring(SOURCE.length())
              : null;
      Definition other = otherName == null ? null : module.definition(otherName).orElse(null);
      Origin origin = origin(module, definition);
      if (!names.matches(name) || (other != null && !isSource)) {
        continue;
      }
      if (other != null && differInType(definition, other)) {
        tasks.add(Task.done(Item.error(name, typeError(module, definition, other))));
      } else if (other != null) {
        tasks.addAll(pair(origin, new ModulePair(module, definition, module, other, false)));
      } else if (definition.error().isPresent()) {
        tasks.add(Task.done(Item.error(name, definition.error().get())));
      } else if (otherName != null && HALF.matcher(name).matches()) {
        String reason = "there is no " + Names.global(otherName) + " to compare it with";
        tasks.add(Task.done(Item.error(origin, reason + "; define one, or rename this function")));
      }
    }
    return tasks;
  }

  /**
   * Pairs functions of the same name. One that only {@code before} has is unknown, since its
   * callers may be elsewhere. One that only {@code after} has replaces nothing, and gets a remark.
   */
  public List<Task> across(IrModule before, IrModule after, Consumer<String> remarks) {
    return across(before, after, remarks, PassScope.MODULE, false);
  }

  /**
   * As {@link #across(IrModule, IrModule, Consumer)}.
   *
   * @param isFromOpt whether {@code after} is known to be all that LLVM made of {@code before}
   */
  public List<Task> across(
      IrModule before,
      IrModule after,
      Consumer<String> remarks,
      PassScope scope,
      boolean isFromOpt) {
    List<Task> tasks = new ArrayList<>();
    String afterName = after.source().name();
    ModuleChange modules =
        new ModuleChange(before, after, scope == PassScope.MODULE, names::matches);
    for (Definition source : before.definitions()) {
      if (!names.matches(source.name())) {
        continue;
      }
      Origin origin = origin(before, source);
      Optional<Definition> target = after.definition(source.name());
      if (target.isPresent()) {
        tasks.addAll(pair(origin, new ModulePair(modules, source, target.get(), scope)));
      } else if (source.error().isPresent()) {
        tasks.add(Task.done(Item.error(source.name(), source.error().get())));
      } else if (isFromOpt) {
        tasks.add(
            Task.of(
                origin,
                () ->
                    Item.builder(origin, DeletedFunction.verdict(before, source, after)).build()));
      } else {
        String reason = afterName + " does not define " + Names.global(source.name());
        Result result = Result.unknown(reason + ", so there is nothing to compare it with");
        tasks.add(Task.done(Item.builder(origin, result).build()));
      }
    }
    for (Definition target : after.definitions()) {
      if (!names.matches(target.name()) || before.definition(target.name()).isPresent()) {
        continue;
      }
      if (target.error().isPresent()) {
        tasks.add(Task.done(Item.error(target.name(), target.error().get())));
      } else {
        String place = origin(after, target).position();
        remarks.accept(
            place + ": note: " + Names.global(target.name()) + " is new, and is not checked");
      }
    }
    return tasks;
  }

  private List<Task> pair(Origin origin, ModulePair pair) {
    List<Task> errors = new ArrayList<>();
    String reported = "";
    for (Definition side : List.of(pair.source(), pair.target())) {
      InputException error = side.error().orElse(null);
      // A file that is compared with itself has each error twice.
      if (error != null && !error.headline().equals(reported)) {
        errors.add(Task.done(Item.error(origin.name(), error)));
        reported = error.headline();
      }
    }
    if (!errors.isEmpty()) {
      return errors;
    }
    return List.of(Task.of(origin, () -> check.apply(origin, pair).build()));
  }

  /** A pass may change a signature, but in a pair that was written as one, that is a slip. */
  private static boolean differInType(Definition source, Definition target) {
    if (source.error().isPresent() || target.error().isPresent()) {
      return false;
    }
    List<Type> ours = types(source.function());
    List<Type> theirs = types(target.function());
    return !ours.equals(theirs)
        && Stream.concat(ours.stream(), theirs.stream()).allMatch(Type::isModelled);
  }

  private static InputException typeError(IrModule module, Definition source, Definition target) {
    String line = module.source().line(target.line());
    String name = Names.global(target.name());
    int at = module.source().offset(target.line(), Math.max(0, line.indexOf(name)) + 1);
    String reason =
        name
            + " is "
            + signature(target)
            + ", but "
            + Names.global(source.name())
            + " is "
            + signature(source);
    return module.source().error(at, name.length(), reason + "; give both the same types");
  }

  private static String signature(Definition definition) {
    List<String> types = types(definition.function()).stream().map(Type::toString).toList();
    return types.get(0) + " (" + String.join(", ", types.subList(1, types.size())) + ")";
  }

  /** Returns the result's type, then those of the parameters. */
  private static List<Type> types(IrFunction function) {
    List<Type> types = new ArrayList<>(List.of(function.declaration().returnType()));
    function.parameters().forEach(parameter -> types.add(parameter.type()));
    return types;
  }

  private static Origin origin(IrModule module, Definition definition) {
    return new Origin(module.source().name(), definition.line(), definition.name());
  }
}
