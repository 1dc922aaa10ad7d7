package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Values;
import dev.soundcheck.interpret.CallEvent;
import dev.soundcheck.interpret.Execution;
import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Interpreter;
import dev.soundcheck.interpret.MemoryBlock;
import dev.soundcheck.interpret.MemoryByte;
import dev.soundcheck.interpret.Outcome;
import dev.soundcheck.interpret.Tracer;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Lane;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.verify.internal.encode.Argument;
import dev.soundcheck.verify.internal.encode.CallTerms;
import dev.soundcheck.verify.internal.encode.Choice;
import dev.soundcheck.verify.internal.encode.CutPoints;
import dev.soundcheck.verify.internal.encode.Encoder;
import dev.soundcheck.verify.internal.encode.Environment;
import dev.soundcheck.verify.internal.encode.FunctionSummary;
import dev.soundcheck.verify.internal.encode.LaneTerms;
import dev.soundcheck.verify.internal.encode.ValueTerms;
import dev.soundcheck.verify.internal.encode.memory.ByteTerms;
import dev.soundcheck.verify.internal.encode.memory.CallerMemory;
import dev.soundcheck.verify.internal.encode.memory.MemoryFrame;
import dev.soundcheck.verify.internal.encode.memory.MemoryModel;
import dev.soundcheck.verify.internal.encode.memory.PointerTerms;
import dev.soundcheck.verify.internal.encode.memory.Probe;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A loop-free function with memory as terms, to be evaluated on inputs of the interpreter. */
final class MemoryEncoding {
  private static final int STEPS = 1000;

  /** How many bytes of the final memory are compared in one run, each at a symbolic place. */
  private static final int PROBES = 6;

  private final IrFunction function;
  private final CallerMemory caller;
  private final Environment environment;
  private final List<Argument> arguments;
  private final FunctionSummary summary;
  private final List<PointerTerms> places = new ArrayList<>();
  private final List<ByteTerms> finalBytes = new ArrayList<>();

  /**
   * @param blocks say which block each global is
   */
  private MemoryEncoding(IrFunction function, List<MemoryBlock> blocks) {
    this.function = function;
    Terms terms = new Terms();
    Map<String, Integer> ids = new HashMap<>();
    blocks.forEach(block -> ids.put(block.global(), block.id()));
    caller = new CallerMemory(terms, function, function, true, ids);
    environment = new Environment(terms).with(caller);
    arguments =
        IntStream.range(0, function.parameters().size())
            .mapToObj(i -> Argument.fresh(terms, function, i, true, Argument.Undef.NEVER))
            .toList();
    Encoder encoder = new Encoder(terms, new CutPoints(function), environment);
    encoder.run(encoder.enter(arguments.stream().map(Argument::symbolic).toList()));
    summary = encoder.summary();
    MemoryFrame frame = summary.frame().orElseThrow();
    for (int i = 0; i < PROBES; i++) {
      PointerTerms place = new Probe(caller).anywhere();
      places.add(place);
      // A reply lists only the writes that are in bounds, so the model must have this block's.
      frame.isInBounds(place, terms.constant(caller.width(), 1));
      finalBytes.add(
          frame.observed(frame.reader().read(summary.memory().contents(), place, 1, 1).get(0), 0));
    }
  }

  /** Fails the trial if the encoder and the interpreter differ on some of the function's inputs. */
  static void compare(IrFunction function, Trial trial) {
    Map<Integer, MemoryEncoding> byBlocks = new HashMap<>();
    Random random = new Random(0);
    try {
      for (int run = 0; run < 12; run++) {
        Inputs inputs =
            Values.inputs(function, run % 3 == 0 ? List.of(Lane.POISON) : List.of()).next(random);
        byBlocks
            .computeIfAbsent(
                function.globals().isEmpty() ? 0 : inputs.memory().size(),
                unused -> new MemoryEncoding(function, inputs.memory()))
            .compare(inputs, random, trial);
      }
    } catch (TooLarge e) {
      trial.undecided("the function is too large to encode");
    }
  }

  private void compare(Inputs given, Random random, Trial trial) {
    Model model = model(given, random);
    Inputs inputs =
        environment.inputs(model, arguments, summary, summary).withMemory(given.memory());
    Execution run = Interpreter.run(function, inputs, STEPS);
    if (run.outcome() instanceof Outcome.Unfinished || isOpen(run)) {
      return;
    }
    List<?> encoded = encoded(model, run);
    List<?> interpreted = interpreted(model, run, trial);
    if (!encoded.equals(interpreted) && !isLeftToPromises(run, inputs)) {
      trial.fail(
          "on "
              + inputs
              + " the interpreter has "
              + interpreted
              + " by "
              + run.outcome()
              + ", and the encoding "
              + encoded);
    }
  }

  /**
   * The encoder leaves open the provenance of an integer and the result of a volatile load. The
   * interpreter guesses the one, and takes the other from memory. The encoder also lets callees
   * reach more than they can, which gives a reply that does not fit.
   */
  private static boolean isOpen(Execution run) {
    return run.guesses().contains(Execution.Guess.PROVENANCE)
        || run.guesses().contains(Execution.Guess.REPLY)
        || run.calls().stream().anyMatch(call -> call.callee().equals("volatile load"));
  }

  /**
   * Some promises are not in a function's terms, as refinement sees to them apart: what the
   * function captures or only writes, and that callees leave dead blocks and noalias bytes alone.
   */
  private boolean isLeftToPromises(Execution run, Inputs inputs) {
    String reason = run.outcome() instanceof Outcome.Undefined undefined ? undefined.reason() : "";
    boolean calleeWrites =
        Stream.concat(
                inputs.replies().stream(),
                inputs.pureReplies().stream().map(Inputs.PureReply::reply))
            .anyMatch(reply -> !reply.writes().isEmpty());
    return reason.contains("is captured")
        || (calleeWrites && (reason.contains("is noalias") || reason.contains("not alive")))
        || function.parameters().stream().anyMatch(p -> PointerAttributes.of(p).has("writeonly"));
  }

  /** A trial run says where the function's own blocks lie, and which bytes are worth comparing. */
  private Model model(Inputs given, Random random) {
    Interpreter trial = new Interpreter(function, given.arguments(), given.oracle(), Tracer.NONE);
    trial.run(STEPS);
    List<MemoryBlock> blocks = new ArrayList<>(given.memory());
    List<Lane.Bits> changed = new ArrayList<>();
    List<Lane.Bits> all = new ArrayList<>();
    for (MemoryBlock after : trial.memory()) {
      if (Pointers.isLocal(after.id())) {
        blocks.add(after);
        continue;
      }
      for (long offset = 0; offset < after.size(); offset++) {
        Lane.Bits place = Pointers.of(0, after.id(), after.address() + offset);
        all.add(place);
        if (!after.at(offset).equals(given.memory().get(after.id() - 1).at(offset))) {
          changed.add(place);
        }
      }
    }
    MemoryModel model = new MemoryModel(caller, blocks);
    for (int i = 0; i < places.size() && !all.isEmpty(); i++) {
      List<Lane.Bits> among = i % 2 == 0 && !changed.isEmpty() ? changed : all;
      Lane.Bits place = among.get(random.nextInt(among.size()));
      model.assign(places.get(i).block(), BigInteger.valueOf(Pointers.block(place)));
      model.assign(places.get(i).address(), place.unsigned());
    }
    for (int i = 0; i < arguments.size(); i++) {
      assign(model, arguments.get(i).base(), given.arguments().get(i));
    }
    for (Choice choice : summary.choices()) {
      if (choice.free()) {
        model.assign(choice.variable(), new BigInteger(choice.variable().width(), random));
      }
    }
    return model.model();
  }

  private static void assign(MemoryModel model, ValueTerms variables, Constant value) {
    for (int i = 0; i < value.lanes().size(); i++) {
      LaneTerms lane = variables.lanes().get(i);
      if (value.lanes().get(i) instanceof Lane.Bits bits) {
        model.assign(lane.bits(), bits.unsigned());
      } else {
        model.assign(lane.poison(), BigInteger.ONE);
      }
    }
  }

  private List<?> encoded(Model model, Execution run) {
    if (model.holds(summary.isUndefined())) {
      return List.of("undefined behaviour");
    }
    List<Object> seen = new ArrayList<>();
    for (CallTerms call : summary.calls()) {
      if (model.holds(call.guard())) {
        seen.add(call.instruction().call().callee().name());
        call.arguments().forEach(argument -> seen.add(argument.first().in(model).lanes()));
      }
    }
    if (model.holds(summary.returns())) {
      seen.add(summary.result().orElseThrow().first().in(model).lanes());
    }
    for (int i = 0; i < PROBES; i++) {
      ByteTerms held = finalBytes.get(i);
      int undef = model.value(held.undef()).intValue();
      MemoryByte value =
          model.holds(held.poison())
              ? MemoryByte.POISON
              : new MemoryByte(
                  model.value(held.data()).intValue() & ~undef,
                  undef,
                  false,
                  model.holds(held.startsPointer())
                      ? model.value(held.block()).intValue()
                      : MemoryByte.DATA);
      finalByte(model, i, run).ifPresent(unused -> seen.add(plain(value)));
    }
    return seen;
  }

  private List<?> interpreted(Model model, Execution run, Trial trial) {
    if (run.outcome() instanceof Outcome.Undefined) {
      trial.saw("run-undefined");
      return List.of("undefined behaviour");
    }
    List<Object> seen = new ArrayList<>();
    for (CallEvent call : run.calls()) {
      seen.add(call.callee());
      call.values().forEach(value -> seen.add(value.lanes()));
    }
    if (run.outcome() instanceof Outcome.Returned returned) {
      trial.saw(returned.value().value().hasPoison() ? "run-poison" : "run-value");
      seen.add(returned.value().value().lanes());
    }
    for (int i = 0; i < PROBES; i++) {
      finalByte(model, i, run).ifPresent(value -> seen.add(plain(value)));
    }
    return seen;
  }

  /** Returns the byte at a probe, if the caller can read it afterwards and it is no initialiser. */
  private Optional<MemoryByte> finalByte(Model model, int probe, Execution run) {
    PointerTerms place = places.get(probe);
    return run.memory().stream()
        .filter(block -> block.id() == model.value(place.block()).intValue())
        .filter(block -> block.kind() != MemoryBlock.Kind.DEAD)
        .map(block -> block.at(model.value(place.address()).longValue() - block.address()))
        .findFirst();
  }

  /** To the encoder, a byte of the caller's data starts a pointer into no block. */
  private static MemoryByte plain(MemoryByte value) {
    return value.block() == Pointers.NO_BLOCK
        ? new MemoryByte(value.value(), value.undef(), value.poison(), MemoryByte.DATA)
        : value;
  }
}
