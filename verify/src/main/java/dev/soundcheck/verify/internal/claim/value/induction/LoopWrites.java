package dev.soundcheck.verify.internal.claim.value.induction;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Shape;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.claim.value.scope.MemoryUndef;
import dev.soundcheck.verify.internal.claim.value.scope.Scope;
import dev.soundcheck.verify.internal.encode.memory.Escapes;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.LocalBlock;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds what a loop may do to memory, from the text of the function alone.
 *
 * <p>An alloca is <em>private</em> if the pointers into it are only indexed and accessed. Nothing
 * but such an access can change it. Any other write may change any other block.
 */
final class LoopWrites {
  /** The calls that touch just what their pointer arguments lead to, and keep none of them. */
  private static final Set<MemoryCall> DIRECT =
      EnumSet.of(
          MemoryCall.MEMCPY,
          MemoryCall.MEMMOVE,
          MemoryCall.MEMSET,
          MemoryCall.LIFETIME_START,
          MemoryCall.LIFETIME_END);

  private final Scope scope;
  private final Set<String> privateAllocas = new HashSet<>();

  LoopWrites(Scope scope) {
    this.scope = scope;
    List<Instruction> all = scope.function().instructions();
    all.stream()
        .filter(each -> each.opcode() == Opcode.ALLOCA)
        .forEach(each -> privateAllocas.add(each.name()));
    for (Instruction user : all) {
      for (int i = 0; i < user.operands().size(); i++) {
        boolean indexes = user.opcode().shape() == Shape.GEP && user.type().equals(Type.POINTER);
        boolean accesses =
            user.opcode() == Opcode.LOAD
                || (user.opcode() == Opcode.STORE && i == 1)
                || isDirect(user);
        if (!indexes && !accesses) {
          allocaOf(user.operand(i)).ifPresent(privateAllocas::remove);
        }
      }
    }
  }

  /**
   * Returns whether a loop makes blocks. An arbitrary iteration could not name those of earlier
   * ones.
   */
  static boolean allocateIn(Scope scope, Region whole) {
    return whole.descendants().stream()
        .flatMap(loop -> instructions(scope, loop))
        .anyMatch(MemoryUndef::allocates);
  }

  /** Returns a state that covers the start of every iteration, given the state at the entry. */
  MemoryState havoc(Terms terms, MemoryFrame frame, Region loop, MemoryState entry) {
    List<Optional<String>> targets =
        instructions(scope, loop).flatMap(this::targets).distinct().toList();
    boolean anywhere = targets.contains(Optional.<String>empty());
    boolean addsUndef =
        instructions(scope, loop)
            .anyMatch(
                each ->
                    MemoryUndef.arisesAt(scope, each)
                        || (isDirect(each) && MemoryUndef.written(each).isEmpty()));
    List<LocalBlock> written =
        frame.locals().stream()
            .filter(local -> targets.contains(Optional.of(local.site())))
            .toList();
    List<LocalBlock> hidden =
        frame.locals().stream().filter(local -> privateAllocas.contains(local.site())).toList();
    MemoryState state = entry.with(allEscaped(terms, frame, entry.escapes()));
    return targets.isEmpty()
        ? state
        : state.after(
            new Memory.Forget(
                block ->
                    terms.or(
                        isAmong(terms, block, written),
                        terms.and(terms.bool(anywhere), terms.not(isAmong(terms, block, hidden)))),
                addsUndef));
  }

  /** An earlier iteration may have given away every pointer but those into private allocas. */
  private Escapes allEscaped(Terms terms, MemoryFrame frame, Escapes before) {
    Escapes escapes = before;
    Term always = terms.bool(true);
    for (LocalBlock local : frame.locals()) {
      if (!privateAllocas.contains(local.site())) {
        PointerTerms pointer = local.pointer(terms);
        escapes = frame.expose(escapes, always, pointer.tag(), pointer.block());
      }
    }
    for (int tag : frame.caller().trackedTags()) {
      escapes =
          frame.expose(
              escapes,
              always,
              terms.constant(Pointers.TAG_BITS, tag),
              terms.constant(Pointers.BLOCK_BITS, Pointers.NO_BLOCK));
    }
    return escapes;
  }

  /** Returns each alloca that an instruction may write, and an empty entry for any other place. */
  private Stream<Optional<String>> targets(Instruction instruction) {
    if (instruction.opcode() == Opcode.STORE) {
      return Stream.of(allocaOf(instruction.operand(1)));
    }
    if (isDirect(instruction)) {
      return Stream.of(
          allocaOf(
              instruction.operands().stream()
                  .filter(operand -> operand.type().equals(Type.POINTER))
                  .findFirst()
                  .orElseThrow()));
    }
    boolean writes =
        instruction.opcode() == Opcode.CALL
            && (instruction.call().memory().mayWrite() || MemoryCall.of(instruction).isPresent());
    return writes ? Stream.of(Optional.empty()) : Stream.empty();
  }

  /** Returns the alloca that a pointer is made from by indexing alone. */
  private Optional<String> allocaOf(Operand pointer) {
    // Unreachable code may index its own result.
    Set<String> seen = new HashSet<>();
    Operand base = pointer;
    while (base instanceof Register register && seen.add(register.name())) {
      Instruction definition = scope.definition(register.name()).orElse(null);
      if (definition == null || definition.opcode().shape() != Shape.GEP) {
        return definition != null && definition.opcode() == Opcode.ALLOCA
            ? Optional.of(register.name())
            : Optional.empty();
      }
      base = definition.operand(0);
    }
    return Optional.empty();
  }

  private static boolean isDirect(Instruction instruction) {
    return MemoryCall.of(instruction).filter(DIRECT::contains).isPresent();
  }

  private static Term isAmong(Terms terms, Term block, List<LocalBlock> locals) {
    return terms.any(locals.stream().map(local -> IteArms.is(terms, block, local.id())).toList());
  }

  private static Stream<Instruction> instructions(Scope scope, Region loop) {
    return loop.blocks().stream()
        .flatMap(label -> scope.function().block(label).instructions().stream());
  }
}
