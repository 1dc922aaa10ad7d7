package dev.soundcheck.verify.internal.claim.refinement.attributes;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.PointerAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Gives a target the attributes of its source, wherever the target's body evidently keeps both its
 * own and the source's. That does not change what the target does, as no execution breaks either.
 * An attribute that is not evident stays, for the provers to check.
 */
public final class InferredAttributes {
  private final Declaration old;
  private final IrFunction target;
  private final DefUse values;

  private InferredAttributes(IrFunction source, IrFunction target) {
    this.old = source.declaration();
    this.target = target;
    this.values = new DefUse(target);
  }

  /** Returns {@code target} itself if it has gained nothing that is evident. */
  public static IrFunction removeFrom(IrFunction target, IrFunction source) {
    // The mark also speaks of variadic arguments, whose uses are not followed.
    boolean gainsTails = !target.declaration().variadic() && tails(target) > tails(source);
    Declaration now = target.declaration();
    if ((!gainsTails && now.withName(source.name()).equals(source.declaration()))
        || target.unmodelled().isPresent()
        || target.parameters().size() != source.parameters().size()) {
      return target;
    }
    InferredAttributes inferred = new InferredAttributes(source, target);
    IrFunction plain = gainsTails ? TailMarks.withoutEvident(inferred.values) : target;
    Declaration declaration = inferred.declaration();
    return declaration.equals(now) && tails(plain) == tails(target)
        ? target
        : plain.withDeclaration(declaration);
  }

  private static long tails(IrFunction function) {
    return function.instructions().stream().filter(TailMarks::isOn).count();
  }

  private Declaration declaration() {
    Declaration now = target.declaration();
    List<Parameter> parameters = new ArrayList<>();
    for (Parameter parameter : now.parameters()) {
      parameters.add(parameter(old.parameters().get(parameters.size()).attributes(), parameter));
    }
    ValueAttributes result =
        exchange(
            old.result(),
            now.result(),
            now.result().returned(),
            word -> word.equals("noalias") && returnsAllocation());
    return new Declaration(
        now.name(), now.returnType(), result, parameters, now.variadic(), attributes());
  }

  private FunctionAttributes attributes() {
    FunctionAttributes before = old.attributes();
    FunctionAttributes after = target.declaration().attributes();
    if (before.equals(after)) {
      return after;
    }
    FunctionEffects effects = new FunctionEffects(values);
    boolean mustProgress =
        before.has(FunctionAttribute.MUSTPROGRESS) && after.has(FunctionAttribute.MUSTPROGRESS);
    Set<FunctionAttribute> modelled = new HashSet<>(after.modelled());
    modelled.removeIf(each -> !before.has(each) && effects.has(each, mustProgress));
    List<String> promises = new ArrayList<>(after.promises());
    promises.removeIf(each -> !before.promises().contains(each) && effects.keeps(each));
    boolean keepsBoth = after.memory().intersect(before.memory()).contains(effects.memory());
    return new FunctionAttributes(modelled, promises, after.carried())
        .withMemory(keepsBoth ? before.memory() : after.memory());
  }

  private Parameter parameter(ValueAttributes before, Parameter parameter) {
    ValueAttributes after = parameter.attributes();
    if (before.equals(after)) {
      return parameter;
    }
    Register register = parameter.register();
    boolean returned =
        after.returned()
            && (before.returned()
                || PointerAttributes.of(parameter).has("byval")
                || !returned().allMatch(register::equals));
    Predicate<String> isKept = word -> false;
    if (parameter.type().equals(Type.POINTER) && !PointerAttributes.of(parameter).has("byval")) {
      PointerUses uses = new PointerUses(values, register);
      isKept =
          word ->
              word.startsWith("initializes(")
                  ? Initialization.holds(values, register, PointerUses.spelled(word).initializes())
                  : uses.keep(word);
    }
    return new Parameter(
        parameter.name(), parameter.type(), exchange(before, after, returned, isKept));
  }

  /**
   * Drops the words that only {@code after} has, and adds those that only {@code before} has, if
   * they are kept.
   */
  private static ValueAttributes exchange(
      ValueAttributes before, ValueAttributes after, boolean returned, Predicate<String> isKept) {
    Set<String> words = new TreeSet<>(after.others());
    if (words.removeIf(word -> !before.others().contains(word) && isKept.test(word))) {
      before.others().stream().filter(isKept).forEach(words::add);
    }
    return new ValueAttributes(
        after.noundef(),
        after.ranges(),
        returned,
        List.copyOf(words),
        after.nofpclass(),
        after.pointee());
  }

  /**
   * Returns whether each result is null, or a new block to which no other pointer outlives the
   * call.
   */
  private boolean returnsAllocation() {
    return returned()
        .flatMap(value -> values.underlyingObjects(value).stream())
        .allMatch(
            object -> {
              Instruction made = values.definition(object);
              return made == null
                  ? object.equals(Constant.of(Type.POINTER, 0))
                  : FunctionEffects.isAllocation(made)
                      && new PointerUses(values, object).escapes().isEmpty();
            });
  }

  private Stream<Operand> returned() {
    return target.instructions().stream()
        .filter(each -> each.opcode() == Opcode.RET)
        .flatMap(each -> each.operands().stream());
  }
}
