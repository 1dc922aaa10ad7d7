package dev.soundcheck.runner.internal.check;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Linkages;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrModule.Definition;
import dev.soundcheck.text.internal.Names;
import dev.soundcheck.verify.Refinement;
import dev.soundcheck.verify.internal.claim.refinement.interprocedural.KnownArguments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the callers of a function with local linkage can make it do. Only wrappers are understood:
 * visible functions that pass on constants and their own parameters, and return the result.
 */
final class LocalCallers {
  private LocalCallers() {}

  /** Returns whether a function has local linkage, and no alias or global exposes it. */
  static boolean areAllKnown(IrModule module, Definition function) {
    if (!isLocal(function)) {
      return false;
    }
    String visibleGlobal = "(?m)^@\\S+ = (?!private|internal)[^;\\n]*\\bptr ";
    String name = Pattern.quote(Names.global(function.name())) + "(?![-\\w.$])";
    return !Pattern.compile(visibleGlobal + name).matcher(module.source().text()).find();
  }

  /** Returns the claim once for each wrapper that both modules have, limited to its arguments. */
  static List<Refinement> asCalled(IrModule before, IrModule after, Refinement claim) {
    List<Refinement> claims = new ArrayList<>();
    Declaration callee = claim.source().declaration();
    for (Definition old : before.definitions()) {
      Optional<List<Operand>> arguments = wrapperArguments(old, callee);
      if (arguments.isPresent()
          && arguments.equals(
              after.definition(old.name()).flatMap(d -> wrapperArguments(d, callee)))) {
        claims.add(
            new Refinement(
                limited(claim.source(), arguments.get()),
                limited(claim.target(), arguments.get())));
      }
    }
    return claims;
  }

  static boolean isLocal(Definition function) {
    return Linkages.isLocal(function.linkage());
  }

  /** Returns what {@code caller} passes, if it is a wrapper of {@code callee}. */
  private static Optional<List<Operand>> wrapperArguments(Definition caller, Declaration callee) {
    if (isLocal(caller) || caller.error().isPresent()) {
      return Optional.empty();
    }
    IrFunction function = caller.function();
    List<Instruction> body = function.entry().instructions();
    Instruction call = body.get(0);
    if (body.size() != 2
        || body.get(1).opcode() != Opcode.RET
        || !body.get(1).operands().equals(call.hasResult() ? List.of(call.result()) : List.of())
        || isRestricted(function.declaration().result(), call.type())
        || !isPlainCall(function, call, callee)
        || function.parameters().stream().anyMatch(p -> isRestricted(p.attributes(), p.type()))
        || !passesFreely(call, callee)
        || !promisesNoMore(call.call().attributes(), callee)
        || !promisesNoMore(function.declaration().attributes(), callee)) {
      return Optional.empty();
    }
    return Optional.of(call.operands());
  }

  /**
   * Returns whether a wrapper or its call rules out no behaviour that the callee's header allows.
   */
  private static boolean promisesNoMore(FunctionAttributes outer, Declaration callee) {
    return outer.memory().contains(callee.attributes().memory())
        && Stream.of(
                FunctionAttribute.WILLRETURN,
                FunctionAttribute.NOUNWIND,
                FunctionAttribute.NORETURN,
                FunctionAttribute.MUSTPROGRESS,
                FunctionAttribute.SPECULATABLE)
            .allMatch(promise -> !outer.has(promise) || callee.attributes().has(promise));
  }

  /** Returns whether the call is to {@code callee}, and the only doubt is that this is defined. */
  private static boolean isPlainCall(IrFunction wrapper, Instruction call, Declaration callee) {
    return call.opcode() == Opcode.CALL
        && call.call().callee().name().equals(callee.name())
        && call.metadata().equals(Metadata.NONE)
        && wrapper.unmodelled().isEmpty()
        && wrapper.doubts().size() == 1;
  }

  private static boolean isRestricted(ValueAttributes attributes, Type type) {
    return attributes.excludesValues()
        || attributes.returned()
        || (type.mayHoldPointer() && !attributes.others().isEmpty());
  }

  private static boolean passesFreely(Instruction call, Declaration callee) {
    Set<Operand> registers = new HashSet<>();
    return call.operands().size() == callee.parameters().size()
        && callee.parameters().stream().allMatch(p -> !p.attributes().excludesValues())
        && call.flags().isEmpty()
        && !isRestricted(call.call().result(), call.type())
        && IntStream.range(0, call.operands().size())
            .noneMatch(i -> isRestricted(call.call().arguments().get(i), call.operand(i).type()))
        && call.operands().stream()
            .allMatch(
                o ->
                    o instanceof Constant value
                        ? !value.hasUndef() && !value.hasPoison()
                        : o instanceof Register && registers.add(o));
  }

  /** Puts in the constants that a wrapper passes. */
  private static IrFunction limited(IrFunction callee, List<Operand> passed) {
    Map<Operand, Operand> constants = new HashMap<>();
    List<Parameter> parameters = new ArrayList<>();
    for (Parameter parameter : callee.parameters()) {
      Operand argument = passed.get(parameters.size());
      ValueAttributes own = parameter.attributes();
      if (argument instanceof Constant) {
        constants.put(parameter.register(), argument);
      }
      // Each link from the wrapper's caller to here may say noundef, so only plain values count.
      ValueAttributes limits =
          new ValueAttributes(
              true,
              KnownArguments.isAllowed(argument, own) ? List.of() : own.ranges(),
              own.returned() && !(argument instanceof Constant),
              own.others(),
              own.nofpclass(),
              own.pointee());
      parameters.add(new Parameter(parameter.name(), parameter.type(), limits));
    }
    List<Block> blocks = new ArrayList<>();
    for (Block block : callee.blocks()) {
      List<Instruction> instructions = new ArrayList<>(block.instructions());
      instructions.replaceAll(
          i ->
              i.withOperands(
                  i.operands().stream().map(o -> constants.getOrDefault(o, o)).toList()));
      blocks.add(new Block(block.label(), instructions));
    }
    return callee
        .withBlocks(blocks)
        .withDeclaration(callee.declaration().withParameters(parameters));
  }
}
