package dev.soundcheck.analysis;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What is known of one function's scalar integers, pointers and loops. Everything is worked out
 * beforehand, so no answer depends on which questions came first. It is immutable.
 */
public final class FunctionAnalysis {
  private final Definitions definitions;
  private final Addresses addresses;
  private final Definedness definedness;
  private final FunctionFacts knownFacts;

  FunctionAnalysis(
      Definitions definitions,
      Addresses addresses,
      Definedness definedness,
      FunctionFacts knownFacts) {
    this.addresses = addresses;
    this.definitions = definitions;
    this.definedness = definedness;
    this.knownFacts = knownFacts;
  }

  /**
   * Analyses a function with {@link Analyzer#standard()}.
   *
   * @throws IllegalArgumentException if it is not valid
   */
  public static FunctionAnalysis of(IrFunction function) {
    return Analyzer.standard().analyze(function);
  }

  /**
   * Returns a range that holds each value of an integer, or each lane of a vector, but poison.
   *
   * @throws IllegalArgumentException if the operand has any other type
   */
  public Range range(Operand operand) {
    return bounds(operand).range();
  }

  /**
   * Returns bits that each value of an integer, or each lane of a vector, has unless poison.
   *
   * @throws IllegalArgumentException if the operand has any other type
   */
  public KnownBits knownBits(Operand operand) {
    return bounds(operand).bits();
  }

  /** Returns false if all uses of one value of {@code operand} are sure to see the same bits. */
  public boolean mayBeUndef(Operand operand) {
    return definedness.mayBeUndef(operand);
  }

  /**
   * Returns the recurrence that an integer, or a pointer's address, follows. One that may be undef
   * follows none.
   */
  public Optional<Recurrence> recurrence(Register register) {
    return undefFreeAddRec(register)
        .map(AddRecFacts::recurrence)
        .flatMap(
            found ->
                addresses
                    .restored(found.start())
                    .flatMap(
                        start ->
                            addresses
                                .restored(found.step())
                                .map(step -> new Recurrence(start, step, found.loop()))));
  }

  /** Returns whether a register is known not to wrap, in the sense of {@link Fact.NoWrap}. */
  public boolean neverWraps(Register register, boolean signed) {
    return noWrap(register, signed).isPresent();
  }

  /** Returns a bound on the back edges taken in one entry to the loop with this header. */
  public Optional<BigInteger> maxBackedges(String header) {
    return knownFacts.maxBackedges(header);
  }

  /** Returns the back edges that the loop with this header has taken when a branch leaves it. */
  public Optional<Invariant> exactBackedges(String header) {
    return knownFacts.exactBackedges(header).flatMap(addresses::restored);
  }

  /**
   * Returns the facts that say something, in the function's order: no full range, and no bits that
   * follow from a value's range.
   */
  public List<Fact> facts() {
    List<Fact> facts = new ArrayList<>();
    IrFunction function = addresses.original();
    function.parameters().forEach(parameter -> addFacts(parameter.register(), facts));
    for (Block block : function.blocks()) {
      String label = block.label();
      Optional<Invariant> exact = exactBackedges(label);
      exact.ifPresent(n -> facts.add(new Fact.ExactBackedges(label, n, Inference.EXIT_TEST)));
      maxBackedges(label)
          .filter(n -> !(exact.orElse(null) instanceof Invariant.Literal))
          .ifPresent(n -> facts.add(new Fact.MaxBackedges(label, n, Inference.EXIT_TEST)));
      for (Instruction instruction : block.instructions()) {
        addFacts(instruction.result(), facts);
      }
    }
    return facts;
  }

  private Bounds bounds(Operand operand) {
    if (!(operand.type() instanceof Type.Int || operand.type() instanceof Type.Vector)) {
      throw new IllegalArgumentException(
          operand + " is " + operand.type() + ", not an integer or a vector of integers");
    }
    return knownFacts.boundsOf(operand);
  }

  private void addFacts(Register register, List<Fact> facts) {
    String name = register.name();
    if (register.type().equals(Type.POINTER)) {
      addRecurrence(register, facts);
    }
    if (!Definitions.isInteger(register)) {
      return;
    }
    Bounds bounds = knownFacts.boundsOf(register);
    if (!bounds.range().isFull()) {
      facts.add(new Fact.InRange(name, bounds.range(), knownFacts.rangeRule(name)));
    }
    if (bounds.isEmpty()) {
      return;
    }
    if (!bounds.bits().equals(KnownBits.of(bounds.range()))) {
      facts.add(new Fact.HasBits(name, bounds.bits(), knownFacts.bitsRule(name)));
    }
    addRecurrence(register, facts);
  }

  private void addRecurrence(Register register, List<Fact> facts) {
    String name = register.name();
    recurrence(register)
        .ifPresent(
            found ->
                facts.add(
                    new Fact.Recurs(name, found, undefFreeAddRec(register).orElseThrow().rule())));
    for (boolean signed : new boolean[] {false, true}) {
      noWrap(register, signed).ifPresent(rule -> facts.add(new Fact.NoWrap(name, signed, rule)));
    }
  }

  private Optional<AddRecFacts> undefFreeAddRec(Register register) {
    return knownFacts.addRec(addresses.shadow(register)).filter(addRec -> !mayBeUndef(register));
  }

  /**
   * A value that is skipped in some iterations moves by several steps at once. It still only goes
   * up if it is nuw, but a signed difference might not fit.
   */
  private Optional<Inference> noWrap(Register register, boolean signed) {
    return undefFreeAddRec(register)
        .filter(
            addRec -> {
              String block = definitions.block(register);
              return definitions.loops().loopOf(block).equals(Optional.of(addRec.loop()))
                  && (!signed
                      || definitions.dominatesLatches(block, addRec.loop())
                      || differencesFit(range(addresses.shadow(register))));
            })
        .flatMap(addRec -> addRec.flag(signed));
  }

  private static boolean differencesFit(Range range) {
    return range.isEmpty()
        || range.signedMax().subtract(range.signedMin()).bitLength() < range.width();
  }
}
