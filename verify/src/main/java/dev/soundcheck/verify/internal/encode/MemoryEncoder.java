package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Initializer;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.ModelledPromises;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import dev.soundcheck.verify.internal.encode.memory.AccessLog;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.Memory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryState;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** Encodes the instructions and the modelled calls that allocate, read or write memory. */
final class MemoryEncoder {

  private final Terms terms;
  private final MemoryFrame frame;
  private final DataLayout layout;
  private final InstructionEncoder block;
  private final PointerEncoder pointers;
  private final ByteEncoder bytes;
  private final MemoryOperands uses;
  private final AccessEncoder accesses;
  private final MaskedAccessEncoder masked;
  private final AllocationEncoder allocations;
  private final Map<Initializer.Part, List<ByteTerms>> initializers = new HashMap<>();

  MemoryEncoder(Terms terms, MemoryFrame frame, InstructionEncoder block) {
    this.terms = terms;
    this.frame = frame;
    this.layout = frame.caller().layout();
    this.block = block;
    this.pointers = block.pointers();
    this.bytes = new ByteEncoder(terms, frame, pointers);
    this.accesses = new AccessEncoder(terms, frame, block);
    this.uses = new MemoryOperands(terms, block, bytes, frame.caller().width());
    this.masked = new MaskedAccessEncoder(terms, layout, block, uses, accesses, bytes);
    this.allocations = new AllocationEncoder(terms, frame, block, accesses);
    frame.reader().initializeBy(this::initializer);
  }

  MemoryFrame frame() {
    return frame;
  }

  MemoryOperands operands() {
    return uses;
  }

  AllocationEncoder allocations() {
    return allocations;
  }

  AccessEncoder accesses() {
    return accesses;
  }

  /** Returns the result, which is void if there is none. */
  SymbolicValue execute(Instruction instruction, List<SymbolicValue> operands) {
    if (instruction.opcode() == Opcode.ALLOCA) {
      return value(allocations.alloca(instruction, uses.defined(operands.get(0))));
    } else if (instruction.opcode() == Opcode.LOAD) {
      return load(instruction, operands.get(0));
    } else if (instruction.opcode() == Opcode.STORE) {
      store(instruction, operands);
      return nothing();
    }
    MemoryCall call = MemoryCall.of(instruction).orElseThrow();
    if (call != MemoryCall.ALLOCATE && call != MemoryCall.FREE) {
      notePromises(
          instruction,
          () ->
              operands.stream()
                  .flatMap(each -> block.reader().peek(each).terms().stream())
                  .toList());
    }
    switch (call) {
      case MEMCPY, MEMMOVE, MEMSET -> transfer(instruction, operands, call);
      case LIFETIME_START, LIFETIME_END ->
          allocations.lifetime(
              uses.read(operands.get(operands.size() - 1)).lanes().get(0),
              call == MemoryCall.LIFETIME_START);
      case MASKED_STORE -> masked.store(instruction, operands);
      case DISJOINT -> disjoint(operands);
      case FREE -> {
        PointerTerms freed = uses.pointer(operands.get(0));
        notePromises(instruction, () -> List.of(freed.address()));
        block.under(
            terms.not(terms.is(freed.address(), 0)),
            () -> noteOthers(instruction, operands, freed, List.of(0)));
        allocations.free(instruction, freed);
      }
      case NO_EFFECT -> {
        return ValueTerms.of(terms, Constant.poison(instruction.type()));
      }
      case INVARIANT_START -> {
        accesses.startInvariant(instruction, uses.read(operands.get(1)).lanes().get(0));
        return ValueTerms.of(terms, Constant.poison(Type.POINTER));
      }
      case INVARIANT_END -> accesses.endInvariant(instruction.operand(0));
      case MASKED_LOAD -> {
        return masked.load(instruction, operands);
      }
      case OBJECT_SIZE -> {
        return objectSize(instruction, operands.get(0));
      }
      case IDENTITY -> {
        return operands.get(0);
      }
      case ALLOCATE -> {
        return value(allocate(instruction, operands));
      }
    }
    return nothing();
  }

  private void notePromises(Instruction call, Supplier<List<Term>> operands) {
    Set<String> promises = ModelledPromises.of(call, frame.function());
    if (!promises.isEmpty()) {
      frame.log().made(new AccessLog.Modelled(block.guard(), promises, operands.get()));
    }
  }

  private PointerTerms allocate(Instruction call, List<SymbolicValue> operands) {
    MemoryCall.Allocator allocator = MemoryCall.allocator(call);
    List<Term> factors =
        allocator.factors().stream().map(i -> uses.defined(operands.get(i))).toList();
    List<Integer> modelled = new ArrayList<>(allocator.factors());
    List<Term> given = new ArrayList<>(factors);
    PointerTerms old = allocator.resizes() ? uses.pointer(operands.get(0)) : null;
    if (old != null) {
      modelled.add(0);
      given.add(old.address());
    }
    notePromises(call, () -> given);
    PointerTerms result =
        old != null
            ? allocations.reallocate(call, factors, old)
            : allocations.allocate(call, factors);
    noteOthers(call, operands, result, modelled);
    return result;
  }

  /** The pointer that a function of C++ is given besides is {@code std::nothrow}, a mere tag. */
  private void noteOthers(
      Instruction call,
      List<SymbolicValue> operands,
      PointerTerms subject,
      List<Integer> modelled) {
    String callee = call.call().callee().name();
    for (int i = 0; i < operands.size(); i++) {
      boolean isTag = Allocators.isKnownName(callee) && call.operand(i).type().equals(Type.POINTER);
      if (!modelled.contains(i) && !isTag) {
        frame
            .log()
            .gave(
                new AccessLog.Given(
                    block.guard(), call, subject.block(), i, uses.read(operands.get(i)).terms()));
      }
    }
  }

  SymbolicValue copyOf(Parameter parameter, SymbolicValue argument) {
    return value(allocations.copyOf(parameter, uses.pointer(argument)));
  }

  SymbolicValue addressOf(String global) {
    return value(frame.caller().addressOf(global));
  }

  /** Notes that the bytes of a {@code writable} parameter may be stored back at the entry. */
  void storeBack(ValueTerms argument, PointerAttributes attributes) {
    PointerTerms pointer = pointers.parts(argument.bits());
    long size = attributes.extent(layout);
    frame
        .log()
        .addWritable(
            pointer,
            terms.ite(terms.is(pointer.address(), 0), accesses.size(0), accesses.size(size)),
            block::undefinedIf);
  }

  /** Checks what attributes promise of the memory at a pointer. */
  void checkDereferenceable(ValueTerms value, PointerAttributes attributes) {
    PointerTerms pointer = pointers.parts(value.bits());
    boolean writes = attributes.isWritable();
    accesses.requireAligned(pointer, attributes.resultAlignment(layout));
    accesses.requireValid(
        pointer, accesses.size(attributes.dereferenceable(layout)), writes, terms.bool(true));
    accesses.requireValid(
        pointer,
        accesses.size(attributes.dereferenceableOrNull()),
        writes,
        terms.not(terms.is(pointer.address(), 0)));
  }

  /**
   * Notes that an instruction looks at the addresses of its operands. A {@code ptrtoint} exposes
   * them.
   */
  void inspect(Instruction instruction, List<SymbolicValue> operands) {
    if (frame.locals().isEmpty() && frame.caller().trackedTags().isEmpty()) {
      return;
    }
    for (SymbolicValue operand : operands) {
      for (LaneTerms lane : block.reader().peek(operand).lanes()) {
        PointerTerms pointer = pointers.parts(lane.bits());
        frame.log().captured(new AccessLog.Capture(block.guard(), pointer, false));
        if (instruction.opcode() == Opcode.ICMP
            && !frame.locals().isEmpty()
            && IteArms.isLocal(terms, pointer.block()).isZero()) {
          // No placement of a local block can make it meet such a pointer, so a witness holds for
          // all.
          frame
              .caller()
              .prefer(
                  () ->
                      terms.or(
                          terms.is(pointer.address(), 0),
                          frame.isLiveByte(Memory.INITIAL, pointer)));
        }
        if (instruction.opcode() != Opcode.ICMP) {
          frame.log().revealed(frame.subjects(pointer.tag(), pointer.block()).keySet());
        }
        if (instruction.opcode() == Opcode.PTRTOINT) {
          MemoryState state = block.memory();
          block.setMemory(
              state.with(
                  frame.expose(state.escapes(), terms.bool(true), pointer.tag(), pointer.block())));
        }
      }
    }
  }

  private SymbolicValue load(Instruction load, SymbolicValue address) {
    Type type = load.type();
    PointerTerms pointer = uses.pointer(address);
    long alignment = alignment(load, type);
    accesses.requireAligned(pointer, alignment);
    if (!VolatileAccess.is(load)) {
      return read(load, pointer, type, alignment);
    }
    // A device may answer anything, even at an address that is memory. A witness has no such
    // device.
    Term valid =
        terms.all(accesses.validity(pointer, accesses.size(layout.storeSize(type)), false));
    SymbolicValue poison = SymbolicValue.of(terms, Constant.poison(type));
    List<SymbolicValue> found = new ArrayList<>(List.of(poison));
    block.under(
        valid,
        () ->
            found.set(
                0,
                SymbolicValue.merge(terms, valid, read(load, pointer, type, alignment), poison)));
    noteVolatile(pointer);
    SymbolicValue answer = volatileEvent(load, List.of(value(pointer), found.get(0)));
    if (found.get(0) instanceof ValueTerms held && answer instanceof ValueTerms given) {
      Term same = terms.and(held.isRefinedBy(terms, given), given.isRefinedBy(terms, held));
      frame.caller().prefer(terms.implies(terms.and(block.guard(), valid), same));
    }
    return answer;
  }

  private SymbolicValue read(Instruction load, PointerTerms pointer, Type type, long alignment) {
    List<ByteTerms> read = accesses.read(load, pointer, type, alignment);
    return bytes.valueOf(type, read, block.memory().escapes());
  }

  private void store(Instruction store, List<SymbolicValue> operands) {
    Type type = store.operand(0).type();
    PointerTerms pointer = uses.pointer(operands.get(1));
    long alignment = alignment(store, type);
    accesses.requireAligned(pointer, alignment);
    Term reachesMemory = terms.bool(true);
    if (VolatileAccess.is(store)) {
      noteVolatile(pointer);
      volatileEvent(store, List.of(operands.get(0), value(pointer)));
      reachesMemory =
          terms.all(accesses.validity(pointer, accesses.size(layout.storeSize(type)), true));
      block.undefinedIf(
          terms.and(
              terms.not(reachesMemory),
              terms.all(accesses.validity(pointer, accesses.size(layout.storeSize(type)), false))));
    }
    block.under(
        reachesMemory,
        () -> {
          ObservedTerms seen =
              isLiteralUndef(store.operand(0))
                  ? null
                  : block.calls().observeStored(operands.get(0));
          Memory.Store change =
              new Memory.Store(
                  pointer,
                  alignment,
                  seen == null
                      ? bytes.bytesOf((Constant) store.operand(0))
                      : bytes.bytesOf(operands.get(0), seen));
          accesses.write(store, change);
          if (seen != null) {
            block.calls().noteStored(change, seen);
          }
        });
  }

  /** With a length of 0, the pointers are not even looked at. */
  private void transfer(Instruction call, List<SymbolicValue> operands, MemoryCall kind) {
    Term length = uses.length(uses.defined(operands.get(2)));
    long element = MemoryCall.atomicSize(call);
    if (element > 1) {
      block.undefinedIf(terms.not(terms.is(terms.and(length, accesses.size(element - 1)), 0)));
    }
    if (VolatileAccess.is(call)) {
      volatileEvent(call, operands);
    }
    block.under(
        terms.not(terms.is(length, 0)),
        () -> {
          PointerTerms to = uses.pointer(operands.get(0));
          if (kind == MemoryCall.MEMSET) {
            ByteTerms value = uses.bytesOf(call.operand(1), operands.get(1)).get(0);
            accesses.check(call, to, length, true);
            block.change(new Memory.Fill(to, length, value));
            return;
          }
          PointerTerms from = uses.pointer(operands.get(1));
          accesses.check(call, from, length, false);
          accesses.check(call, to, length, true);
          if (kind == MemoryCall.MEMCPY) {
            Term overlap = to.overlaps(terms, length, from, length);
            block.undefinedIf(
                element != 0
                    ? overlap
                    : terms.and(overlap, terms.ne(to.address(), from.address())));
          }
          CallAccess attributes = new CallAccess(call);
          accesses.copy(
              new Memory.Copy(
                  to,
                  from,
                  length,
                  Math.min(
                      attributes.argument(0).alignment(), attributes.argument(1).alignment())));
        });
  }

  /** With a length of 0, the pointers are not even looked at. */
  private void disjoint(List<SymbolicValue> operands) {
    Term length = uses.length(uses.defined(operands.get(1)));
    Term otherLength = uses.length(uses.defined(operands.get(3)));
    block.under(
        terms.not(terms.or(terms.is(length, 0), terms.is(otherLength, 0))),
        () -> {
          PointerTerms first = uses.pointer(operands.get(0));
          PointerTerms other = uses.pointer(operands.get(2));
          block.undefinedIf(first.overlaps(terms, length, other, otherLength));
        });
  }

  /** The result is any bound of the kind that is asked for, chosen once. */
  private SymbolicValue objectSize(Instruction call, SymbolicValue operand) {
    LaneTerms lane = uses.read(operand).lanes().get(0);
    Term chosen =
        block
            .reader()
            .freeze(SymbolicValue.of(terms, Constant.poison(call.type())), block.guard())
            .bits();
    PointerTerms pointer = pointers.parts(lane.bits());
    int width = Math.max(chosen.width(), frame.caller().width());
    Term left =
        terms.ite(
            frame.isInBounds(pointer, accesses.size(0)),
            frame.ofExtent(
                pointer.block(),
                extent -> terms.zext(terms.sub(extent.end(), pointer.address()), width)),
            terms.constant(width, 0));
    boolean lower = call.operand(1).equals(Constant.of(Type.I1, 1));
    Term wide = terms.zext(chosen, width);
    Term unknown =
        terms.and(
            terms.is(pointer.address(), 0),
            terms.bool(call.operand(2).equals(Constant.of(Type.I1, 1))));
    Term isBound =
        terms.and(terms.not(unknown), lower ? terms.ule(wide, left) : terms.ule(left, wide));
    return ValueTerms.of(
        terms.ite(isBound, chosen, terms.constant(chosen.width(), lower ? 0 : -1)), lane.poison());
  }

  private void noteVolatile(PointerTerms pointer) {
    frame
        .log()
        .touched(
            new AccessLog.VolatileEvent(block.guard(), IteArms.isLocal(terms, pointer.block())));
  }

  /** Where the function keeps a block of its own is not part of the event. */
  private SymbolicValue volatileEvent(Instruction access, List<SymbolicValue> operands) {
    List<SymbolicValue> shown = new ArrayList<>(operands);
    for (int i = 0; i < shown.size(); i++) {
      if (VolatileAccess.isAddress(access, i)) {
        shown.set(
            i,
            SymbolicValue.combine(
                List.of(shown.get(i)),
                List.of(terms.bool(true)),
                readings -> {
                  ValueTerms pointer = readings.get(0);
                  Term isLocal = IteArms.isLocal(terms, pointers.parts(pointer.bits()).block());
                  return ValueTerms.of(terms, Constant.of(Type.POINTER, 0))
                      .orElse(
                          terms, terms.and(isLocal, terms.not(pointer.hasPoison(terms))), pointer);
                }));
      }
    }
    return block.calls().call(VolatileAccess.event(access), shown);
  }

  private static boolean isLiteralUndef(Operand operand) {
    return operand instanceof Constant literal && literal.hasUndef();
  }

  private ByteTerms initializer(Global global, long offset) {
    return Initializer.partAt(global, offset, layout)
        .map(
            part -> {
              if (!initializers.containsKey(part)) {
                SymbolicValue value = block.valueOf(part.value());
                initializers.put(
                    part,
                    part.value() instanceof Constant literal
                        ? bytes.bytesOf(literal)
                        : bytes.bytesOf(block.reader().peek(value)));
              }
              return Objects.requireNonNull(initializers.get(part))
                  .get((int) (offset - part.offset()));
            })
        .orElse(ByteTerms.undef(terms));
  }

  private long alignment(Instruction access, Type type) {
    long written = ((Detail.Access) access.detail()).alignment();
    return written == 0 ? layout.alignment(type) : written;
  }

  private ValueTerms value(PointerTerms pointer) {
    return new ValueTerms(
        Type.POINTER, List.of(new LaneTerms(pointer.pack(terms), terms.bool(false))));
  }

  private ValueTerms nothing() {
    return ValueTerms.of(terms, Constant.VOID);
  }
}
