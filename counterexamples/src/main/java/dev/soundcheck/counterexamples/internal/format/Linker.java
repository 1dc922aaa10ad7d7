package dev.soundcheck.counterexamples.internal.format;

import dev.soundcheck.counterexamples.internal.shrink.AccessEdits;
import dev.soundcheck.counterexamples.internal.shrink.Edits;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.llvm.IrPrinter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Puts functions into one module under new names, without a change of meaning. They may come from
 * modules that declare one callee in different ways, or that call something by one of the new
 * names.
 */
public final class Linker {
  private final List<IrFunction> functions;
  private final List<String> names;
  private final Map<String, List<Declaration>> callees = new HashMap<>();

  private final Set<String> globals = new HashSet<>();

  private Linker(List<IrFunction> functions, List<String> names) {
    functions.forEach(function -> globals.addAll(function.globals().keySet()));
    this.functions = functions;
    this.names = names;
    functions.stream()
        .flatMap(function -> function.instructions().stream())
        .filter(Linker::isDirectCall)
        .map(call -> call.call().callee())
        .distinct()
        .forEach(
            callee -> callees.computeIfAbsent(callee.name(), n -> new ArrayList<>()).add(callee));
  }

  /** Links one function. */
  public static Linker of(IrFunction function, String name) {
    return new Linker(List.of(function), List.of(name));
  }

  /** Links a pair as {@code @src} and {@code @tgt}, each followed by {@code suffix}. */
  public static Linker ofPair(IrFunction source, IrFunction target, String suffix) {
    return new Linker(List.of(source, target), List.of("src" + suffix, "tgt" + suffix));
  }

  /** Returns the module. */
  public String text() {
    List<IrFunction> linked = new ArrayList<>();
    for (IrFunction function : functions) {
      linked.add(
          Edits.map(
                  withLinkedGlobals(function),
                  i -> isDirectCall(i) ? i.withDetail(link(i.call())) : i)
              .withDeclaration(function.declaration().withName(names.get(linked.size()))));
    }
    return IrPrinter.print(linked);
  }

  /**
   * Returns {@code inputs} with each callee and global under the name that it has in the module.
   */
  public Inputs inputs(Inputs inputs) {
    List<Inputs.PureReply> pure =
        inputs.pureReplies().stream()
            .map(
                p ->
                    new Inputs.PureReply(
                        name(p.callee()), p.epoch(), p.arguments(), p.reply(), p.given()))
            .toList();
    return AccessEdits.rename(
        new Inputs(
            inputs.arguments(),
            inputs.replies(),
            pure,
            inputs.loads(),
            inputs.choices(),
            inputs.memory()),
        this::name);
  }

  private static boolean isDirectCall(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL && !instruction.call().isIndirect();
  }

  private IrFunction withLinkedGlobals(IrFunction function) {
    List<Global> linked = new ArrayList<>();
    for (Global own : function.globals().values()) {
      linked.add(
          new Global(
              name(own.name()),
              own.type(),
              own.linkage(),
              own.constant(),
              own.unnamedAddress(),
              own.threadLocal(),
              own.alignment(),
              own.initializer().map(value -> AccessEdits.rename(value, this::name)),
              own.function().map(callee -> callee.withName(name(own.name())))));
    }
    return Edits.mapOperands(function, operand -> AccessEdits.rename(operand, this::name))
        .withGlobals(linked);
  }

  private String name(String callee) {
    String name = callee;
    while (names.contains(name)
        || (!name.equals(callee) && (callees.containsKey(name) || globals.contains(name)))) {
      name += ".callee";
    }
    return name;
  }

  /**
   * A call has the attributes of its site and of its callee alike. So where the declarations
   * differ, what they promise moves to the site.
   */
  private Detail.Call link(Detail.Call call) {
    Declaration callee = call.callee().withName(name(call.callee().name()));
    List<Declaration> all = callees.getOrDefault(call.callee().name(), List.of());
    if (all.size() == 1) {
      return new Detail.Call(callee, call.result(), call.arguments(), call.attributes());
    }
    List<Parameter> parameters = new ArrayList<>();
    List<ValueAttributes> arguments = new ArrayList<>(call.arguments());
    for (Parameter parameter : callee.parameters()) {
      int index = parameters.size();
      List<String> kept =
          shared(
              all,
              parameter.attributes(),
              other ->
                  index < other.parameters().size()
                      ? other.parameters().get(index).attributes()
                      : ValueAttributes.NONE);
      arguments.set(index, atSite(arguments.get(index), parameter.attributes(), kept));
      parameters.add(new Parameter("", parameter.type(), declared(parameter.attributes(), kept)));
    }
    Set<FunctionAttribute> common = new HashSet<>(callee.attributes().modelled());
    List<String> promises = new ArrayList<>(callee.attributes().promises());
    for (Declaration other : all) {
      common.retainAll(other.attributes().modelled());
      promises.retainAll(other.attributes().promises());
    }
    FunctionAttributes shared = new FunctionAttributes(common, promises);
    List<String> ofResult = shared(all, callee.result(), Declaration::result);
    return new Detail.Call(
        new Declaration(
            callee.name(),
            callee.returnType(),
            declared(callee.result(), ofResult),
            parameters,
            callee.variadic(),
            shared),
        atSite(call.result(), callee.result(), ofResult),
        arguments,
        atSite(call.attributes(), callee.attributes(), shared));
  }

  /**
   * Returns those of a value's other attributes, such as {@code nonnull}, that all declarations
   * give.
   */
  private static List<String> shared(
      List<Declaration> all, ValueAttributes own, Function<Declaration, ValueAttributes> value) {
    List<String> shared = new ArrayList<>(own.others());
    all.forEach(other -> shared.retainAll(value.apply(other).others()));
    return shared;
  }

  /** Returns the attributes on which the two sides of a pair agree. */
  private static ValueAttributes declared(ValueAttributes old, List<String> shared) {
    return AccessEdits.withOthers(
        new ValueAttributes(false, List.of(), old.returned(), shared, 0, old.pointee()), shared);
  }

  /** A site has room for one range and for one attribute of each name, and keeps its own. */
  private static ValueAttributes atSite(
      ValueAttributes site, ValueAttributes declared, List<String> shared) {
    Map<String, String> others = new LinkedHashMap<>();
    Stream.concat(
            site.others().stream(),
            declared.others().stream().filter(other -> !shared.contains(other)))
        .forEach(other -> others.putIfAbsent(other.split("[ (]", 2)[0], other));
    return AccessEdits.withOthers(
        new ValueAttributes(
            site.noundef() || declared.noundef(),
            site.ranges().isEmpty() ? declared.ranges() : site.ranges(),
            site.returned(),
            List.of(),
            site.nofpclass() | declared.nofpclass(),
            site.pointee().or(declared::pointee)),
        List.copyOf(others.values()));
  }

  private static FunctionAttributes atSite(
      FunctionAttributes site, FunctionAttributes declared, FunctionAttributes shared) {
    Set<FunctionAttribute> modelled = new HashSet<>(declared.modelled());
    modelled.removeAll(shared.modelled());
    modelled.addAll(site.modelled());
    // LLVM allows this one at a site only if the callee has it too.
    modelled.remove(FunctionAttribute.SPECULATABLE);
    Set<String> promises = new LinkedHashSet<>(declared.promises());
    shared.promises().forEach(promises::remove);
    promises.addAll(site.promises());
    // A site has room for one memory attribute, which must say what both said.
    FunctionAttributes all =
        new FunctionAttributes(modelled, List.copyOf(promises), site.carried());
    return all.withMemory(all.memory());
  }
}
