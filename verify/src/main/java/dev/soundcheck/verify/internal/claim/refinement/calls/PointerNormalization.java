package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewrites of both sides after which more pairs are proved. No witness is sought in their result.
 */
final class PointerNormalization {
  private PointerNormalization() {}

  /**
   * Replaces {@code inttoptr (ptrtoint p)} by {@code p}, on which the LangRef says that it is
   * based, if the integer holds the whole address. Returns the function itself if it has none.
   */
  static IrFunction withoutRoundTrips(IrFunction function) {
    KnownValues values = new KnownValues(function);
    int width = DataLayout.of(function).orElseThrow().pointerBits(0);
    UnaryOperator<Instruction> shorten =
        cast ->
            Optional.of(cast)
                .filter(outer -> outer.opcode() == Opcode.INTTOPTR)
                .flatMap(outer -> values.definition(outer.operand(0)))
                .filter(inner -> inner.opcode() == Opcode.PTRTOINT && inner.type().width() >= width)
                .filter(inner -> isInItsBlock(inner.operand(0), values))
                .map(
                    inner ->
                        Instruction.of(Opcode.BITCAST, cast.name(), cast.type(), inner.operand(0)))
                .orElse(cast);
    List<Block> blocks =
        function.blocks().stream()
            .map(b -> new Block(b.label(), b.instructions().stream().map(shorten).toList()))
            .toList();
    return blocks.equals(function.blocks()) ? function : function.withBlocks(blocks);
  }

  /**
   * An address that arithmetic has moved out of a block is based on whatever went into the offset,
   * too.
   */
  private static boolean isInItsBlock(Operand pointer, KnownValues values) {
    Instruction made = values.definition(pointer).orElse(null);
    if (made == null) {
      return !(pointer instanceof Operand.Expression);
    }
    return made.opcode() == Opcode.GEP
        ? made.flags().contains(Flag.INBOUNDS) && isInItsBlock(made.operand(0), values)
        : made.opcode() == Opcode.ALLOCA || made.opcode() == Opcode.CALL;
  }

  /**
   * Indirect call promotion: a call through a pointer first tests whether that is one of the
   * functions whose address the pair takes and that it also calls by name.
   */
  static IrFunction withPromotedCalls(IrFunction function, IrFunction other) {
    Set<String> called =
        Stream.of(function, other)
            .flatMap(side -> side.instructions().stream())
            .filter(CallAccess::callsUnknown)
            .map(call -> call.call().callee().name())
            .collect(Collectors.toSet());
    Map<String, Global> candidates = new TreeMap<>(other.globals());
    candidates.putAll(function.globals());
    IrFunction promoted = function;
    for (Global global : candidates.values()) {
      if (global.function().isPresent() && called.contains(global.name())) {
        promoted = Inliner.inline(promoted, call -> promotion(call, global));
      }
    }
    return promoted;
  }

  private static Optional<IrFunction> promotion(Instruction call, Global global) {
    Detail.Call site = call.call();
    Declaration callee = global.function().orElseThrow();
    List<Type> types = site.callee().parameters().stream().map(Parameter::type).toList();
    if (!site.isIndirect()
        || !types
            .subList(1, types.size())
            .equals(callee.parameters().stream().map(Parameter::type).toList())
        || !call.type().equals(callee.returnType())
        || site.callee().variadic() != callee.variadic()
        || !site.callee().attributes().convention().equals(callee.attributes().convention())) {
      return Optional.empty();
    }
    List<Parameter> parameters = Replacement.parameters(call);
    List<Operand> operands = parameters.stream().<Operand>map(Parameter::register).toList();
    int count = operands.size();
    Instruction direct =
        call.withOperands(operands.subList(1, count))
            .withDetail(
                new Detail.Call(
                    callee, site.result(), site.arguments().subList(1, count), site.attributes()));
    // The reader decides whether a name means the C function, and has not seen this call.
    if (!CallAccess.callsUnknown(direct)) {
      return Optional.empty();
    }
    Operand address = new Operand.Address(global.name());
    Instruction test =
        Instruction.of(Opcode.ICMP, "known", Type.I1, operands.get(0), address)
            .withDetail(Comparison.EQ);
    Instruction branch =
        Instruction.of(Opcode.BR, "", Type.VOID, test.result())
            .withDetail(new Detail.Labels(List.of("direct", "indirect")));
    List<Block> blocks =
        List.of(
            new Block("entry", List.of(test, branch)),
            returning("direct", direct),
            returning("indirect", call.withOperands(operands)));
    return Optional.of(
        new IrFunction(Declaration.of("promoted", call.type(), parameters), blocks)
            .withGlobals(List.of(global)));
  }

  private static Block returning(String label, Instruction call) {
    Instruction leave = Instruction.of(Opcode.RET, "", Type.VOID);
    if (call.type().equals(Type.VOID)) {
      return new Block(label, List.of(call, leave));
    }
    Instruction named = call.withName(label + ".result");
    return new Block(label, List.of(named, leave.withOperands(List.of(named.result()))));
  }
}
