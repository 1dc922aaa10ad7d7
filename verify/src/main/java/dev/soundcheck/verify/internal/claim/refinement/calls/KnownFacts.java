package dev.soundcheck.verify.internal.claim.refinement.calls;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes onto the opaque calls of the C library what is true of them, and what LLVM may therefore
 * write onto them too. This never changes what a function does.
 */
final class KnownFacts {
  /**
   * What a function reads or writes unless its length is 0.
   *
   * @param whole whether all the bytes are, rather than the first
   */
  private record Extent(List<Integer> pointers, int length, boolean whole) {}

  private final IrFunction function;
  private final CLibrary library;
  private final Set<Declaration> others;
  private final List<Instruction> pending = new ArrayList<>();
  private int names;

  private KnownFacts(IrFunction function, IrFunction other, CLibrary library) {
    this.others =
        other.instructions().stream()
            .flatMap(each -> each.callee().stream())
            .collect(Collectors.toSet());
    this.function = function;
    this.library = library;
  }

  /** Describes the calls of one side of a pair, of which {@code other} is the other side. */
  static IrFunction addTo(IrFunction function, IrFunction other, CLibrary library) {
    KnownFacts facts = new KnownFacts(function, other, library);
    return function.withBlocks(function.blocks().stream().map(facts::rewrite).toList());
  }

  private static Optional<Extent> extent(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "memcpy", "mempcpy", "memmove", "bcopy", "memcmp", "bcmp" ->
              new Extent(List.of(0, 1), 2, true);
          case "memset", "memrchr" -> new Extent(List.of(0), 2, true);
          case "strncmp", "strncpy", "stpncpy", "strncat", "strlcpy" ->
              new Extent(List.of(0, 1), 2, false);
          case "memchr" -> new Extent(List.of(0), 2, false);
          case "strnlen", "snprintf" -> new Extent(List.of(0), 1, false);
          default -> null;
        });
  }

  private Block rewrite(Block block) {
    pending.clear();
    for (Instruction instruction : block.instructions()) {
      Instruction described =
          KnownFunctions.isDeclaredBy(instruction, function) ? describe(instruction) : instruction;
      pending.add(described);
    }
    return new Block(block.label(), pending);
  }

  private Instruction describe(Instruction call) {
    String name = CLibrary.name(call);
    Declaration header =
        library.header(name).filter(known -> CLibrary.hasType(call, known)).orElse(null);
    if (header != null) {
      extent(name).ifPresent(extent -> require(call, extent));
      // Calls that both sides declare alike are cheapest to compare as they are.
      Declaration written = call.call().callee();
      return withCallee(
          call, merge(written, others.contains(written) ? preconditions(header) : header));
    }
    List<Parameter> parameters = new ArrayList<>(call.call().callee().parameters());
    Declaration callee = call.call().callee();
    if (name.matches("strto(u?ll?|f|l?d)")
        && parameters.size() >= 2
        && parameters.get(0).type().equals(Type.POINTER)
        && KnownValues.isZero(call.operand(1))) {
      // With nowhere to store the end of the number, the string is not captured.
      parameters.set(0, merge(parameters.get(0), promising(List.of("captures(none)"))));
      return withCallee(call, callee.withParameters(parameters));
    }
    List<String> allocated = ofAllocation(call);
    return allocated.isEmpty()
        ? call
        : withCallee(call, withResult(callee, merge(callee.result(), promising(allocated))));
  }

  private static Declaration preconditions(Declaration header) {
    List<Parameter> parameters = new ArrayList<>(header.parameters());
    parameters.replaceAll(
        known ->
            new Parameter(
                "",
                known.type(),
                new ValueAttributes(
                    known.attributes().noundef(),
                    List.of(),
                    known.attributes().returned(),
                    known.attributes().others().stream()
                        .filter(word -> word.startsWith("dereferenceable"))
                        .toList())));
    return header.withParameters(parameters).withAttributes(FunctionAttributes.NONE);
  }

  /** Returns the size and alignment of a block that is allocated, as attributes of the result. */
  private static List<String> ofAllocation(Instruction call) {
    String name = CLibrary.name(call);
    boolean isNew = name.matches("_Zn[wa][jm].*");
    boolean isAligned = name.matches("aligned_alloc|memalign");
    List<String> attributes = new ArrayList<>();
    if (isNew || isAligned || name.equals("reallocf")) {
      positive(call, isNew ? 0 : 1)
          .ifPresent(size -> attributes.add("dereferenceable_or_null(" + size + ")"));
    }
    if (isAligned || (isNew && name.contains("align_val_t"))) {
      positive(call, isNew ? 1 : 0)
          .filter(bytes -> bytes.bitCount() == 1 && bytes.bitLength() <= Integer.SIZE)
          .ifPresent(bytes -> attributes.add("align " + bytes));
    }
    return call.type().equals(Type.POINTER) ? attributes : List.of();
  }

  private static Optional<BigInteger> positive(Instruction call, int position) {
    return call.operands().stream()
        .skip(position)
        .findFirst()
        .filter(operand -> operand.type() instanceof Type.Int)
        .flatMap(KnownValues::unsigned)
        .filter(value -> value.signum() > 0 && value.bitLength() < Long.SIZE);
  }

  private void require(Instruction call, Extent extent) {
    Operand size = call.operand(extent.length());
    if (!extent.whole()) {
      // LLVM allows no null character in a name, so this one is fresh.
      Instruction first =
          Instruction.of(
              Opcode.UMIN, "first\0" + names++, size.type(), size, Constant.of(size.type(), 1));
      pending.add(first);
      size = first.result();
    }
    for (int pointer : extent.pointers()) {
      pending.add(
          Instruction.of(
                  Opcode.ASSUME,
                  "",
                  Type.VOID,
                  Constant.of(Type.I1, 1),
                  call.operand(pointer),
                  size)
              .withDetail(new Detail.Bundles(List.of("dereferenceable"), List.of(2))));
    }
  }

  private static Instruction withCallee(Instruction call, Declaration callee) {
    Detail.Call site = call.call();
    return call.withDetail(
        new Detail.Call(callee, site.result(), site.arguments(), site.attributes()));
  }

  private static Declaration withResult(Declaration callee, ValueAttributes result) {
    return new Declaration(
        callee.name(),
        callee.returnType(),
        result,
        callee.parameters(),
        callee.variadic(),
        callee.attributes());
  }

  private static Declaration merge(Declaration written, Declaration known) {
    List<Parameter> parameters = new ArrayList<>();
    for (Parameter parameter : written.parameters()) {
      parameters.add(merge(parameter, known.parameters().get(parameters.size()).attributes()));
    }
    FunctionAttributes a = written.attributes();
    FunctionAttributes b = known.attributes();
    FunctionAttributes both =
        new FunctionAttributes(
            Set.copyOf(union(a.modelled(), b.modelled())),
            union(a.promises(), b.promises()),
            a.carried());
    return withResult(written, merge(written.result(), known.result()))
        .withName(known.name())
        .withParameters(parameters)
        .withAttributes(both.withMemory(both.memory()));
  }

  private static Parameter merge(Parameter written, ValueAttributes known) {
    return new Parameter(written.name(), written.type(), merge(written.attributes(), known));
  }

  private static ValueAttributes merge(ValueAttributes written, ValueAttributes known) {
    return new ValueAttributes(
        written.noundef() || known.noundef(),
        written.ranges(),
        written.returned() || known.returned(),
        union(written.others(), known.others()),
        written.nofpclass(),
        written.pointee());
  }

  private static ValueAttributes promising(List<String> attributes) {
    return new ValueAttributes(false, List.of(), false, attributes);
  }

  private static <T> List<T> union(Collection<T> a, Collection<T> b) {
    return Stream.concat(a.stream(), b.stream()).distinct().toList();
  }
}
