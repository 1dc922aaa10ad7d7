package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.Escapes;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.encode.memory.Words;
import dev.soundcheck.verify.internal.term.Bits;
import dev.soundcheck.verify.internal.term.Substitution;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntPredicate;

/**
 * Turns values into the bytes that a store writes, and bytes into the value of a load.
 *
 * <p>A stored value that depends on undef is computed anew for each use of a load. Its bytes are
 * therefore made of placeholder variables, which a reading of the value replaces.
 */
final class ByteEncoder {
  /** A stored value, and the variables that stand for it in memory. */
  private record Unstable(SymbolicValue value, ValueTerms placeholder) {}

  private final Terms terms;
  private final MemoryFrame frame;
  private final DataLayout layout;
  private final Words words;
  private final PointerEncoder pointers;
  private final Map<Integer, Unstable> unstable = new HashMap<>();

  ByteEncoder(Terms terms, MemoryFrame frame, PointerEncoder pointers) {
    this.terms = terms;
    this.frame = frame;
    this.layout = frame.caller().layout();
    this.words = frame.caller().words();
    this.pointers = pointers;
  }

  /** Returns the bytes of a literal, whose undef lanes stay undef. */
  List<ByteTerms> bytesOf(Constant literal) {
    return bytesOf(
        ValueTerms.of(terms, literal), lane -> literal.lanes().get(lane) instanceof Lane.Undef);
  }

  List<ByteTerms> bytesOf(ValueTerms value) {
    return bytesOf(value, lane -> false);
  }

  /** Returns the bytes of a value, of which others see {@code seen}. */
  List<ByteTerms> bytesOf(SymbolicValue value, ObservedTerms seen) {
    if (value instanceof ValueTerms stable) {
      return bytesOf(stable, lane -> false);
    }
    Type type = seen.first().type();
    List<LaneTerms> lanes = new ArrayList<>(ValueTerms.fresh(terms, "stored", type, true).lanes());
    List<Type> types = Type.laneTypes(type);
    for (int i = 0; i < lanes.size(); i++) {
      if (types.get(i).equals(Type.POINTER)) {
        PointerTerms parts =
            new PointerTerms(
                terms.variable("stored.tag", Pointers.TAG_BITS),
                terms.variable("stored.block", Pointers.BLOCK_BITS),
                terms.variable("stored", frame.caller().width()),
                layout.pointerBits(0) == frame.caller().width()
                    ? null
                    : terms.variable(
                        "stored.nonaddress", layout.pointerBits(0) - frame.caller().width()));
        lanes.set(i, new LaneTerms(parts.pack(terms), lanes.get(i).poison()));
      }
    }
    ValueTerms placeholder = new ValueTerms(type, lanes);
    int origin = ByteTerms.SUPPLIED + 1 + unstable.size();
    if (origin >> ByteTerms.ORIGIN_BITS != 0) {
      throw new TooLarge();
    }
    unstable.put(origin, new Unstable(value, placeholder));
    frame.stored(
        replacements(placeholder, seen.first()),
        replacements(placeholder, seen.values().get(seen.values().size() - 1)));
    Term number = terms.constant(ByteTerms.ORIGIN_BITS, origin);
    return bytesOf(placeholder, lane -> false).stream().map(each -> each.from(number)).toList();
  }

  /**
   * Returns what a load of {@code bytes} gives. Each use of it reads an undef of the type, if some
   * bit is undef, and then each value that the bytes came from, in the order of their stores.
   */
  SymbolicValue valueOf(Type type, List<ByteTerms> bytes, Escapes escapes) {
    List<ByteTerms> padding = bytesOf(Constant.of(type, 0));
    Term readsUndef = terms.bool(false);
    SortedMap<Integer, Term> origins = new TreeMap<>();
    for (int i = 0; i < bytes.size(); i++) {
      Term wanted = terms.not(padding.get(i).undef());
      Term origin = bytes.get(i).origin();
      readsUndef =
          terms.or(
              readsUndef,
              IteArms.map(
                  terms,
                  bytes.get(i).undef(),
                  mask -> terms.not(terms.is(terms.and(mask, wanted), 0))));
      for (int store : wanted.isZero() ? List.<Integer>of() : IteArms.constants(origin)) {
        if (store > ByteTerms.SUPPLIED) {
          origins.merge(store, IteArms.is(terms, origin, store), terms::or);
        }
      }
    }
    List<Unstable> stores =
        origins.keySet().stream()
            .map(store -> Objects.requireNonNull(unstable.get(store)))
            .toList();
    List<SymbolicValue> parts = new ArrayList<>();
    parts.add(
        SymbolicValue.of(terms, readsUndef.isZero() ? Constant.of(type, 0) : Constant.undef(type)));
    stores.forEach(store -> parts.add(store.value()));
    List<Term> whens = new ArrayList<>(origins.values());
    whens.add(0, readsUndef);
    return SymbolicValue.combine(
        parts,
        whens,
        readings -> {
          Map<Term, Term> replaced = new HashMap<>();
          for (int i = 0; i < stores.size(); i++) {
            replaced.putAll(replacements(stores.get(i).placeholder(), readings.get(i + 1)));
          }
          Substitution read = new Substitution(terms, replaced);
          return valueOf(
              stores.isEmpty() ? bytes : bytes.stream().map(each -> each.map(read::apply)).toList(),
              readings.get(0),
              escapes);
        });
  }

  private Map<Term, Term> replacements(ValueTerms placeholder, ValueTerms value) {
    // Cutting the value up lets the bytes that replace the placeholder's be joined again.
    bytesOf(value, lane -> false);
    Map<Term, Term> replacements = new HashMap<>();
    List<Type> types = Type.laneTypes(value.type());
    for (int i = 0; i < types.size(); i++) {
      LaneTerms from = placeholder.lanes().get(i);
      LaneTerms to = value.lanes().get(i);
      replacements.put(from.poison(), to.poison());
      if (types.get(i).equals(Type.POINTER)) {
        replacements.put(pointers.parts(from.bits()).tag(), pointers.parts(to.bits()).tag());
        replacements.put(pointers.parts(from.bits()).block(), pointers.parts(to.bits()).block());
        replacements.put(
            pointers.parts(from.bits()).address(), pointers.parts(to.bits()).address());
        Term nonAddress = pointers.parts(from.bits()).nonAddress();
        if (nonAddress != null) {
          replacements.put(
              nonAddress, Objects.requireNonNull(pointers.parts(to.bits()).nonAddress()));
        }
      } else {
        replacements.put(from.bits(), to.bits());
      }
    }
    return replacements;
  }

  private List<ByteTerms> bytesOf(ValueTerms value, IntPredicate isUndef) {
    List<ByteTerms> bytes =
        new ArrayList<>(
            Collections.nCopies((int) layout.storeSize(value.type()), ByteTerms.undef(terms)));
    int lane = 0;
    for (DataLayout.Leaf leaf : layout.leaves(value.type())) {
      int count = leaf.type().laneWidths().size();
      int size = (int) layout.storeSize(leaf.type());
      // Lanes that fill whole bytes are laid out one by one, and others as one integer.
      int group = layout.sizeInBits(Type.scalarOf(leaf.type())) % Byte.SIZE == 0 ? 1 : count;
      for (int offset = 0, end = lane + count;
          lane < end;
          lane += group, offset += size * group / count) {
        int first = lane;
        List<ByteTerms> part =
            scalarBytes(
                Type.scalarOf(leaf.type()),
                value.lanes().subList(lane, lane + group),
                i -> isUndef.test(first + i));
        Collections.copy(bytes.subList((int) leaf.offset() + offset, bytes.size()), part);
      }
    }
    return bytes;
  }

  /**
   * Returns the bytes of the integer that is made of {@code lanes}, in the order of their
   * addresses.
   */
  private List<ByteTerms> scalarBytes(Type scalar, List<LaneTerms> lanes, IntPredicate isUndef) {
    int width = (int) layout.sizeInBits(scalar);
    int size = (width * lanes.size() + 7) / Byte.SIZE;
    Term word = null;
    BigInteger undef = Bits.mask(Byte.SIZE * size).andNot(Bits.mask(width * lanes.size()));
    List<Term> poison = new ArrayList<>(Collections.nCopies(size, terms.bool(false)));
    for (int position = 0; position < lanes.size(); position++) {
      int index = layout.isBigEndian() ? lanes.size() - 1 - position : position;
      LaneTerms lane = lanes.get(index);
      Term bits =
          scalar.equals(Type.POINTER)
              ? pointers.parts(lane.bits()).representation(terms)
              : lane.bits();
      word = word == null ? bits : terms.concat(bits, word);
      undef = isUndef.test(index) ? undef.or(Bits.mask(width).shiftLeft(position * width)) : undef;
      for (int i = position * width / Byte.SIZE; i * Byte.SIZE < (position + 1) * width; i++) {
        poison.set(i, terms.or(poison.get(i), lane.poison()));
      }
    }
    List<ByteTerms> bytes = new ArrayList<>();
    for (Term data : words.split(terms.zext(Objects.requireNonNull(word), Byte.SIZE * size))) {
      int i = bytes.size();
      bytes.add(
          ByteTerms.of(
              terms,
              data,
              terms.constant(Byte.SIZE, undef.shiftRight(Byte.SIZE * i)),
              poison.get(i)));
    }
    if (layout.isBigEndian()) {
      Collections.reverse(bytes);
    }
    if (scalar.equals(Type.POINTER) && !isUndef.test(0)) {
      PointerTerms pointer = pointers.parts(lanes.get(0).bits());
      bytes.replaceAll(each -> each.continuing(pointer));
      bytes.set(0, bytes.get(0).starting(terms, pointer));
    }
    return bytes;
  }

  private ValueTerms valueOf(List<ByteTerms> bytes, ValueTerms undef, Escapes escapes) {
    List<LaneTerms> lanes = new ArrayList<>();
    for (DataLayout.Leaf leaf : layout.leaves(undef.type())) {
      int count = leaf.type().laneWidths().size();
      int width = (int) layout.sizeInBits(Type.scalarOf(leaf.type()));
      List<ByteTerms> rising =
          new ArrayList<>(
              bytes.subList(
                  (int) leaf.offset(), (int) (leaf.offset() + layout.storeSize(leaf.type()))));
      if (layout.isBigEndian()) {
        Collections.reverse(rising);
      }
      for (int index = 0; index < count; index++) {
        int low = width * (layout.isBigEndian() ? count - 1 - index : index);
        List<ByteTerms> own = rising.subList(low / Byte.SIZE, (low + width + 7) / Byte.SIZE);
        Function<Function<ByteTerms, Term>, Term> joined =
            part ->
                terms.extract(words.join(own.stream().map(part).toList()), low % Byte.SIZE, width);
        Term data = joined.apply(ByteTerms::data);
        Term chosen = terms.extract(undef.lanes().get(lanes.size()).bits(), 0, width);
        Term bits = ByteTerms.blend(terms, joined.apply(ByteTerms::undef), chosen, data);
        if (Pointers.isPointers(leaf.type())) {
          bits =
              pointer(own, own.get(layout.isBigEndian() ? own.size() - 1 : 0), data, escapes)
                  .at(terms.zext(bits, frame.caller().width()))
                  .withNonAddressOf(terms, bits, layout)
                  .pack(terms);
        }
        lanes.add(
            new LaneTerms(
                bits, terms.any(own.stream().map(ByteTerms::poison).distinct().toList())));
      }
    }
    return new ValueTerms(undef.type(), lanes);
  }

  private PointerTerms pointer(
      List<ByteTerms> bytes, ByteTerms first, Term representation, Escapes escapes) {
    Term address = terms.zext(representation, frame.caller().width());
    PointerTerms pointer = new PointerTerms(first.tag(), first.block(), address);
    Term isData =
        terms.all(
            List.of(
                terms.not(first.startsPointer()),
                terms.not(first.poison()),
                IteArms.is(terms, first.undef(), 0)));
    if (!isData.isZero()) {
      pointer = frame.fromInteger(address, escapes).orElse(terms, isData, pointer);
      frame
          .log()
          .punned(
              terms.all(
                  List.of(
                      isData,
                      terms.not(IteArms.is(terms, first.origin(), ByteTerms.SUPPLIED)),
                      terms.not(terms.is(address, 0)))));
    }
    Term supplied =
        terms.all(
            bytes.stream()
                .map(each -> IteArms.is(terms, each.origin(), ByteTerms.SUPPLIED))
                .toList());
    frame.caller().supplied(supplied, pointer.withNonAddressOf(terms, representation, layout));
    frame.loaded(pointer);
    return pointer;
  }
}
