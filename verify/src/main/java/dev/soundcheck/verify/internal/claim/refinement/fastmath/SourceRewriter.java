package dev.soundcheck.verify.internal.claim.refinement.fastmath;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.FloatComparison;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Floats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes licensed rewrites in the source. The old instructions stay, since the new value is poison
 * where the old one is, and keeps whatever else the rewrite has no right to change.
 */
final class SourceRewriter {
  private static final Type INDEX = new Type.Int(32);

  private final Set<String> names = new HashSet<>();
  private List<Instruction> emitted = new ArrayList<>();

  private SourceRewriter(IrFunction source) {
    source.parameters().forEach(parameter -> names.add(parameter.name()));
    source.blocks().forEach(block -> names.add(block.label()));
    source.instructions().forEach(instruction -> names.add(instruction.name()));
  }

  static IrFunction rewrite(IrFunction source, Collection<FloatRewrite> rewrites) {
    Map<Operand, List<FloatRewrite>> byRoot =
        rewrites.stream().collect(Collectors.groupingBy(r -> r.from().node().holder()));
    SourceRewriter rewriter = new SourceRewriter(source);
    return source.withBlocks(
        source.blocks().stream().map(block -> rewriter.rewrite(block, byRoot)).toList());
  }

  private Block rewrite(Block block, Map<Operand, List<FloatRewrite>> byRoot) {
    emitted = new ArrayList<>();
    for (Instruction instruction : block.instructions()) {
      List<FloatRewrite> lanes = byRoot.get(instruction.result());
      if (lanes == null) {
        emitted.add(instruction);
        continue;
      }
      Operand old = emit(instruction);
      Operand whole = old;
      for (FloatRewrite rewrite : lanes) {
        int lane = rewrite.from().node().lane();
        Operand value = replacement(rewrite, lane(old, lane));
        if (Type.isVector(old.type())) {
          whole = emit(Opcode.INSERT_ELEMENT, old.type(), whole, value, Constant.of(INDEX, lane));
        }
      }
      int last = emitted.size() - 1;
      emitted.set(last, emitted.get(last).withName(instruction.name()));
    }
    return new Block(block.label(), emitted);
  }

  private Operand replacement(FloatRewrite rewrite, Operand old) {
    Map<Integer, Operand> values = leaves(rewrite);
    Set<Flag> inherited = rewrite.inherited();
    Operand fresh = copy(rewrite.to(), values, inherited);
    Set<Flag> promises = EnumSet.of(Flag.NNAN, Flag.NINF, Flag.NSZ);
    promises.removeIf(flag -> !rewrite.promises(flag));
    if (!promises.stream()
        .allMatch(
            flag ->
                !rewrite.to().isLeaf()
                    && rewrite.to().node().has(flag)
                    && inherited.contains(flag))) {
      fresh =
          emit(Instruction.of(Opcode.ARITHMETIC_FENCE, "", old.type(), fresh).withFlags(promises));
    }
    // Each form of this condition reads the old value, and so is poison if that is.
    Operand keepsOld;
    if (rewrite.endangersZeroSign() && !promises.contains(Flag.NSZ)) {
      keepsOld = emit(Opcode.AND, Type.I1, equal(old, 0), equal(fresh, 0));
    } else {
      keepsOld = compare(FloatComparison.FALSE, old, old);
    }
    if (rewrite.replacesFunction() && !rewrite.isCommon(Flag.NINF)) {
      // An approximation of a function still has its limits: pow(-inf, 0.5) is not NaN.
      for (LaneNode leaf : rewrite.from().variables()) {
        if (leaf.type() instanceof Type.Floating) {
          Operand size = emit(Opcode.FABS, leaf.type(), lane(leaf.holder(), leaf.lane()));
          keepsOld = emit(Opcode.OR, Type.I1, keepsOld, equal(size, Double.POSITIVE_INFINITY));
        }
      }
    }
    return emit(Opcode.SELECT, old.type(), keepsOld, old, fresh);
  }

  /**
   * A leaf that gains uses is frozen, as more uses of undef give more values than the source has.
   */
  private Map<Integer, Operand> leaves(FloatRewrite rewrite) {
    List<Integer> before = rewrite.from().variables().stream().map(LaneNode::number).toList();
    List<Integer> after = rewrite.to().variables().stream().map(LaneNode::number).toList();
    Map<Integer, Operand> values = new HashMap<>();
    for (LaneNode leaf : rewrite.from().variables()) {
      int number = leaf.number();
      if (after.contains(number) && !values.containsKey(number)) {
        Operand value = lane(leaf.holder(), leaf.lane());
        boolean gainsUses =
            Collections.frequency(after, number) > Collections.frequency(before, number);
        values.put(number, gainsUses ? emit(Opcode.FREEZE, leaf.type(), value) : value);
      }
    }
    return values;
  }

  /**
   * Computes the target's tree, with only those of its nnan, ninf and nsz that all the replaced
   * operations have. The exact proof must justify any other.
   */
  private Operand copy(FloatTree tree, Map<Integer, Operand> values, Set<Flag> inherited) {
    LaneNode node = tree.node();
    if (node.constant().isPresent()) {
      return new Constant(node.type(), List.of(node.constant().get()));
    }
    Operand known = values.get(node.number());
    if (known != null) {
      return known;
    }
    Instruction original = node.instruction();
    Set<Flag> flags = EnumSet.of(Flag.NNAN, Flag.NINF, Flag.NSZ);
    flags.removeIf(flag -> !node.has(flag) || !inherited.contains(flag));
    Operand value =
        emit(
            Instruction.of(node.opcode(), "", node.type())
                .withOperands(
                    tree.operands().stream().map(o -> copy(o, values, inherited)).toList())
                .withFlags(flags)
                .withDetail(node.opcode() == Opcode.CALL ? bare(original.call()) : Detail.NONE));
    values.put(node.number(), value);
    return value;
  }

  /** Drops the attributes of a call's values, which could make the source poison or undefined. */
  private static Detail.Call bare(Detail.Call call) {
    Declaration callee = call.callee();
    List<Parameter> parameters =
        callee.parameters().stream()
            .map(
                parameter ->
                    new Parameter(parameter.name(), parameter.type(), ValueAttributes.NONE))
            .toList();
    return Detail.Call.to(Declaration.of(callee.name(), callee.returnType(), parameters));
  }

  private Operand lane(Operand whole, int lane) {
    return Type.isVector(whole.type())
        ? emit(Opcode.EXTRACT_ELEMENT, Type.scalarOf(whole.type()), whole, Constant.of(INDEX, lane))
        : whole;
  }

  private Operand equal(Operand x, double constant) {
    return compare(FloatComparison.OEQ, x, Floats.constant(x.type(), constant));
  }

  private Operand compare(FloatComparison predicate, Operand x, Operand y) {
    return emit(Instruction.of(Opcode.FCMP, "", Type.I1, x, y).withDetail(predicate));
  }

  private Operand emit(Opcode opcode, Type type, Operand... operands) {
    return emit(Instruction.of(opcode, "", type, operands));
  }

  private Operand emit(Instruction instruction) {
    String name = "rewritten." + names.size();
    while (!names.add(name)) {
      name += "_";
    }
    emitted.add(instruction.withName(name));
    return new Register(name, instruction.type());
  }
}
