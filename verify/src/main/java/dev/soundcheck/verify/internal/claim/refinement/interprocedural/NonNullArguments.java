package dev.soundcheck.verify.internal.claim.refinement.interprocedural;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.ControlFlow;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.refinement.attributes.DefUse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds whether no call in a module passes null for a parameter of a local function. Poison counts
 * as not null, since {@code nonnull} leaves it as it is.
 */
final class NonNullArguments {
  private static final Constant NULL = Constant.of(Type.POINTER, 0);

  private record Caller(DefUse values, ControlFlow flow) {}

  private final ModuleUses uses;
  private final Map<String, Caller> callers = new HashMap<>();

  NonNullArguments(ModuleUses uses) {
    this.uses = uses;
  }

  /**
   * Returns whether the parameter is never null. A parameter that is met again is taken to be so,
   * which is an induction on the depth of calls.
   */
  boolean isNeverNull(ParameterPosition start) {
    Set<ParameterPosition> seen = new HashSet<>(Set.of(start));
    for (Deque<ParameterPosition> pending = new ArrayDeque<>(seen); !pending.isEmpty(); ) {
      ParameterPosition position = pending.remove();
      List<ModuleUses.Site> sites = uses.allCalls(position.function()).orElse(null);
      if (sites == null) {
        return false;
      }
      for (ModuleUses.Site site : sites) {
        if (!follow(site, position.index(), seen, pending)) {
          return false;
        }
      }
    }
    return true;
  }

  /** Returns whether an argument is not null, given that the parameters it queues are not. */
  private boolean follow(
      ModuleUses.Site site,
      int index,
      Set<ParameterPosition> seen,
      Deque<ParameterPosition> pending) {
    IrFunction function = site.caller();
    if (saysNonnull(site.call().operandAttributes(index))) {
      return true;
    }
    if (Pointers.isNullValid(function)) {
      return false;
    }
    Caller caller =
        callers.computeIfAbsent(
            function.name(), unused -> new Caller(new DefUse(function), new ControlFlow(function)));
    if (!caller.flow().isReachable(site.block())) {
      return true;
    }
    Operand pointer = site.call().operand(index);
    while (pointer.type().equals(Type.POINTER)) {
      if (isTested(pointer, site.block(), caller)) {
        return true;
      }
      Instruction made = caller.values().definition(pointer);
      if (made == null) {
        break;
      }
      if (made.opcode() != Opcode.GEP || !(made.has(Flag.INBOUNDS) || made.has(Flag.NUW))) {
        return made.opcode() == Opcode.ALLOCA || saysNonnull(made.resultAttributes());
      }
      pointer = made.operand(0);
    }
    if (pointer instanceof Operand.Address address) {
      Global global = function.globals().get(address.global());
      return global != null && !global.mayBeNull();
    }
    int forwarded =
        function.parameters().stream().map(Parameter::register).toList().indexOf(pointer);
    if (forwarded < 0) {
      return false;
    }
    ParameterPosition own = new ParameterPosition(function.name(), forwarded);
    if (!saysNonnull(List.of(function.parameters().get(forwarded).attributes())) && seen.add(own)) {
      pending.add(own);
    }
    return true;
  }

  /** Returns whether every path to a block takes the edge on which a pointer differs from null. */
  private static boolean isTested(Operand pointer, String label, Caller caller) {
    ControlFlow flow = caller.flow();
    for (String at = label; at != null; at = flow.immediateDominator(at).orElse(null)) {
      List<String> predecessors = flow.predecessors(at);
      if (predecessors.size() == 1
          && leadsIfNotNull(
              caller.values().function().block(predecessors.get(0)),
              at,
              pointer,
              caller.values())) {
        return true;
      }
    }
    return false;
  }

  private static boolean leadsIfNotNull(Block from, String to, Operand pointer, DefUse values) {
    Instruction branch = from.terminator();
    if (branch.opcode() != Opcode.BR || Set.copyOf(branch.labels()).size() != 2) {
      return false;
    }
    Instruction test = values.definition(branch.operand(0));
    return test != null
        && test.opcode() == Opcode.ICMP
        && test.operands().equals(List.of(pointer, NULL))
        && test.comparison() == (branch.labels().get(0).equals(to) ? Comparison.NE : Comparison.EQ);
  }

  private static boolean saysNonnull(List<ValueAttributes> attributes) {
    return PointerAttributes.of(attributes).has("nonnull");
  }
}
