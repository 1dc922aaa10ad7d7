package dev.soundcheck.verify.internal.claim.refinement.interprocedural;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The values that a parameter of a local function can hold, by the calls in its module. */
public final class KnownArguments {
  private final ModuleUses uses;
  private final NonNullArguments nonNull;

  KnownArguments(ModuleUses uses) {
    this.uses = uses;
    this.nonNull = new NonNullArguments(uses);
  }

  /**
   * Returns the source as its callers can run it, as far as the target relies on that. A parameter
   * that the target no longer uses becomes its constant, and one that gains a range or {@code
   * nonnull} gets that too.
   */
  IrFunction applyTo(IrFunction source, IrFunction target) {
    Map<Operand, Operand> constants = new HashMap<>();
    Map<String, Global> globals = new HashMap<>(source.globals());
    List<Parameter> parameters = new ArrayList<>(source.parameters());
    for (int i = 0; i < parameters.size(); i++) {
      Parameter ours = parameters.get(i);
      ValueAttributes had = ours.attributes();
      Parameter theirs = target.parameters().get(i);
      boolean isDropped =
          Calls.uses(source, ours.register()) && !Calls.uses(target, theirs.register());
      boolean gainsRange = !theirs.attributes().ranges().equals(had.ranges());
      Set<Operand> values =
          isDropped || gainsRange
              ? values(new ParameterPosition(source.name(), i), globals)
              : Set.of();
      if (values.size() == 1
          && isDropped
          && !had.returned()
          && mayReplace(source, i)
          && mayReplace(target, i)) {
        constants.put(ours.register(), values.iterator().next());
      }
      boolean isImplied =
          gainsRange
              ? !values.isEmpty()
                  && values.stream().allMatch(value -> isAllowed(value, theirs.attributes()))
              : Calls.gainsNonnull(had, theirs.attributes())
                  && nonNull.isNeverNull(new ParameterPosition(source.name(), i));
      if (isImplied) {
        parameters.set(
            i,
            new Parameter(ours.name(), ours.type(), Calls.withLimitsOf(had, theirs.attributes())));
      }
    }
    boolean namesGlobal = constants.values().stream().anyMatch(Operand.Address.class::isInstance);
    return Calls.substitute(source, constants)
        .withDeclaration(source.declaration().withParameters(parameters))
        .withGlobals(namesGlobal ? globals.values() : source.globals().values());
  }

  /**
   * Returns the values that reach a parameter, also through the parameters of local callers, or
   * none if some is no constant. Poison may reach it instead, which any of the values refines.
   *
   * @param globals takes each global whose address is among them
   */
  private Set<Operand> values(ParameterPosition start, Map<String, Global> globals) {
    Set<Operand> values = new HashSet<>();
    Set<ParameterPosition> seen = new HashSet<>(Set.of(start));
    for (Deque<ParameterPosition> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      ParameterPosition position = pending.remove();
      List<ModuleUses.Site> sites = uses.allCalls(position.function()).orElse(null);
      if (sites == null) {
        return Set.of();
      }
      for (ModuleUses.Site site : sites) {
        Operand argument = site.call().operand(position.index());
        int forwarded =
            site.caller().parameters().stream().map(Parameter::register).toList().indexOf(argument);
        Global global =
            argument instanceof Operand.Address address
                ? site.caller().globals().get(address.global())
                : null;
        if (!mayReplace(site.call(), position.index())
            || (forwarded >= 0 && !mayReplace(site.caller(), forwarded))) {
          return Set.of();
        } else if (forwarded >= 0) {
          Stream.of(new ParameterPosition(site.caller().name(), forwarded))
              .filter(seen::add)
              .forEach(pending::add);
        } else if (Calls.isDefinedConstant(argument)) {
          values.add(argument);
        } else if (global != null
            && !global.threadLocal()
            && !holdsAddress(global.initializer().orElse(Constant.VOID))) {
          values.add(argument);
          globals.putIfAbsent(global.name(), global);
        } else {
          return Set.of();
        }
      }
    }
    return values;
  }

  /**
   * Once a pointer is a constant, memory is no longer reached through the parameter. So nothing on
   * the way may promise how that memory is reached.
   */
  private static boolean mayReplace(IrFunction function, int index) {
    Parameter parameter = function.parameters().get(index);
    return !parameter.type().mayHoldPointer()
        || promiseNoUse(
            function.declaration().attributes().memory(), List.of(parameter.attributes()));
  }

  private static boolean mayReplace(Instruction call, int index) {
    return !call.operand(index).type().mayHoldPointer()
        || (call.metadata().carried().isEmpty()
            && promiseNoUse(call.call().memory(), call.operandAttributes(index)));
  }

  private static boolean promiseNoUse(MemoryEffects effects, List<ValueAttributes> attributes) {
    return effects.equals(MemoryEffects.UNKNOWN)
        && attributes.stream()
            .flatMap(each -> each.others().stream())
            .allMatch(word -> word.equals("nonnull") || word.startsWith("align "));
  }

  private static boolean holdsAddress(Operand initializer) {
    return initializer instanceof Operand.Aggregate aggregate
        ? aggregate.members().stream().anyMatch(KnownArguments::holdsAddress)
        : !(initializer instanceof Constant);
  }

  /** Returns whether a value is a constant that no range among the attributes makes poison. */
  public static boolean isAllowed(Operand value, ValueAttributes attributes) {
    return value instanceof Constant constant
        && constant.lanes().stream()
            .allMatch(lane -> lane instanceof Lane.Bits bits && attributes.allows(bits.unsigned()));
  }
}
