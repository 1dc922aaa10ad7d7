package dev.soundcheck.generators;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;

/**
 * Every small straight-line function over scalars, smallest first, with access by position.
 *
 * <p>The profile gives the widths, opcodes, flags, exact sizes and parameters, and whether undef
 * and poison are operands. Opcodes on vectors and structs, calls and assumes are left out.
 * Constants are all values up to i2, and above that 0, 1, 2, -1 and the signed limits. No function
 * has dead code or an operation on constants alone, and none is another with its parameters renamed
 * in order or a commutative operation turned round.
 */
public final class Enumeration {
  private static final String TOO_MANY =
      "the profile has too many functions to count; give it fewer widths, opcodes or operations";

  /** Bounds the time and the memory of counting. */
  private static final int MOST_CHOICES = 1_000_000;

  private final Profile profile;
  private final List<Type> types;
  private final Map<State, Choices> choices = new HashMap<>();
  private final List<Choices> bySize = new ArrayList<>();
  private int considered;

  /**
   * All that the rest of a function depends on.
   *
   * @param unused a bit for each result that nothing reads yet
   * @param left the instructions still to come
   */
  private record State(List<Type> parameters, List<Type> results, int unused, int left) {}

  /** The instructions that can come next, and how many functions come before each and after all. */
  private record Choices(List<Instruction> next, List<State> states, List<Long> starts) {
    long count() {
      return starts.get(next.size());
    }
  }

  /**
   * Counts the functions of {@code profile}.
   *
   * @param profile a narrow one, such as {@code Profile.small().withWidths(1, 2).withSize(1, 2)}
   * @throws IllegalArgumentException if its size is above four, or its functions are too many to
   *     count
   */
  public Enumeration(Profile profile) {
    if (profile.maxSize() > 4) {
      throw new IllegalArgumentException(
          "at most four instructions can be enumerated, not " + profile.maxSize());
    }
    this.profile = profile;
    this.types = profile.widths().stream().<Type>map(Type.Int::new).toList();
    try {
      long total = 0;
      for (int size = profile.minSize(); size <= profile.maxSize(); size++) {
        bySize.add(explore(new State(List.of(), List.of(), 0, size)));
        total = Math.addExact(total, bySize.get(bySize.size() - 1).count());
      }
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException(TOO_MANY, e);
    }
  }

  /** Returns how many functions there are. */
  public long size() {
    return bySize.stream().mapToLong(Choices::count).sum();
  }

  /** Returns all the functions, lazily and in order. */
  public Stream<IrFunction> stream() {
    return LongStream.range(0, size()).mapToObj(this::get);
  }

  /**
   * Returns the functions for jqwik. It tries them all if they are no more than a property's tries,
   * or with {@code generation = EXHAUSTIVE}, and otherwise draws each equally often.
   *
   * @throws IllegalArgumentException if there is none
   */
  public Arbitrary<IrFunction> arbitrary() {
    if (size() == 0) {
      throw new IllegalArgumentException("the profile allows no such function");
    }
    return FunctionArbitraries.stepwise(
            profile, random -> get(random.nextLong(size())), any -> true)
        .listing(BigInteger.valueOf(size()), this::stream);
  }

  /**
   * Returns the function at {@code index}, from 0. Any number of threads may ask.
   *
   * @throws IndexOutOfBoundsException unless the index is below {@link #size}
   */
  public IrFunction get(long index) {
    long rest = Objects.checkIndex(index, size());
    int size = 0;
    while (rest >= bySize.get(size).count()) {
      rest -= bySize.get(size++).count();
    }
    FunctionBuilder builder = new FunctionBuilder();
    for (Choices at = bySize.get(size); ; ) {
      int found = Collections.binarySearch(at.starts(), rest);
      int chosen = found >= 0 ? found : -found - 2;
      rest -= at.starts().get(chosen);
      Register result = builder.add(at.next().get(chosen));
      State state = at.states().get(chosen);
      if (state.left() == 0) {
        state.parameters().forEach(type -> builder.parameter(type, ValueAttributes.NONE));
        builder.leave(result);
        return builder.finish(result.type());
      }
      at = explore(state);
    }
  }

  /** The constructor has explored every state, so later calls only read the map. */
  private Choices explore(State state) {
    Choices known = choices.get(state);
    if (known != null) {
      return known;
    }
    Choices found = new Choices(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(List.of(0L)));
    for (Opcode opcode : profile.opcodes()) {
      for (List<Type> signature : signatures(opcode)) {
        fill(found, opcode, signature, new ArrayList<>(), state, 0);
      }
    }
    choices.put(state, found);
    return found;
  }

  /** Returns the result's type followed by the operands', for each way to type {@code opcode}. */
  private List<List<Type>> signatures(Opcode opcode) {
    Set<Type> withBit = new LinkedHashSet<>(types);
    withBit.add(Type.I1);
    Set<List<Type>> all = new LinkedHashSet<>();
    for (Type t : types) {
      for (Type u : withBit) {
        boolean narrower = u.width() < t.width();
        all.add(
            switch (opcode.shape()) {
              case UNARY, FREEZE ->
                  opcode == Opcode.BSWAP && t.width() % 16 != 0 ? List.of() : List.of(t, t);
              case BINARY -> List.of(t, t, t);
              case TERNARY -> List.of(t, t, t, t);
              case COMPARE -> List.of(Type.I1, t, t);
              case THREE_WAY -> u.width() > 1 ? List.of(u, t, t) : List.of();
              case EXTEND -> narrower ? List.of(t, u) : List.of();
              case TRUNCATE -> narrower ? List.of(u, t) : List.of();
              case SELECT -> List.of(t, Type.I1, t, t);
              default -> List.of();
            });
      }
    }
    all.remove(List.of());
    return List.copyOf(all);
  }

  private void fill(
      Choices found,
      Opcode opcode,
      List<Type> signature,
      List<Operand> chosen,
      State state,
      int from) {
    if (chosen.size() == signature.size() - 1) {
      if (!chosen.stream().allMatch(Constant.class::isInstance)) {
        record(found, Instruction.of(opcode, "", signature.get(0)).withOperands(chosen), state);
      }
      return;
    }
    Type type = signature.get(chosen.size() + 1);
    List<Map.Entry<Operand, State>> operands = operands(type, state);
    for (int i = from; i < operands.size(); i++) {
      chosen.add(operands.get(i).getKey());
      fill(
          found,
          opcode,
          signature,
          chosen,
          operands.get(i).getValue(),
          opcode.isCommutative() ? i : 0);
      chosen.remove(chosen.size() - 1);
    }
  }

  /** Returns each operand of {@code type}, with the state after reading it. */
  private List<Map.Entry<Operand, State>> operands(Type type, State state) {
    List<Map.Entry<Operand, State>> all = new ArrayList<>();
    for (int i = 0; i < state.results().size(); i++) {
      if (state.results().get(i).equals(type)) {
        int unused = state.unused() & ~(1 << i);
        State after = new State(state.parameters(), state.results(), unused, state.left());
        all.add(Map.entry(new Register("v" + i, type), after));
      }
    }
    int count = state.parameters().size();
    for (int i = 0; i < count; i++) {
      if (state.parameters().get(i).equals(type)) {
        all.add(Map.entry(new Register("a" + i, type), state));
      }
    }
    if (count < profile.maxParameters()) {
      State after =
          new State(plus(state.parameters(), type), state.results(), state.unused(), state.left());
      all.add(Map.entry(new Register("a" + count, type), after));
    }
    BigInteger least = BigInteger.ONE.shiftLeft(type.width() - 1);
    Stream.concat(
            Stream.of(0, 1, 2, -1).map(number -> Constant.of(type, number)),
            Stream.of(Constant.of(type, least), Constant.of(type, least.not())))
        .distinct()
        .forEach(constant -> all.add(Map.entry(constant, state)));
    for (Lane lane : profile.undefinedLanes()) {
      all.add(Map.entry(new Constant(type, List.of(lane)), state));
    }
    return all;
  }

  private void record(Choices found, Instruction bare, State state) {
    if (++considered > MOST_CHOICES) {
      throw new IllegalArgumentException(TOO_MANY);
    }
    int unused = state.unused() | (1 << state.results().size());
    State after =
        new State(state.parameters(), plus(state.results(), bare.type()), unused, state.left() - 1);
    long count = after.left() > 0 ? explore(after).count() : state.unused() == 0 ? 1 : 0;
    if (count == 0) {
      return;
    }
    List<Flag> legal = profile.flags(bare.opcode());
    List<? extends Detail> details =
        bare.opcode() == Opcode.ICMP ? List.of(Comparison.values()) : List.of(Detail.NONE);
    for (int subset = 0; subset < 1 << legal.size(); subset++) {
      Set<Flag> flags =
          BitSet.valueOf(new long[] {subset}).stream()
              .mapToObj(legal::get)
              .collect(Collectors.toSet());
      for (Detail detail : details) {
        found.starts().add(Math.addExact(found.count(), count));
        found.next().add(bare.withFlags(flags).withDetail(detail));
        found.states().add(after);
      }
    }
  }

  private static List<Type> plus(List<Type> list, Type last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }
}
