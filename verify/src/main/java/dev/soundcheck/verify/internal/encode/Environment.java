package dev.soundcheck.verify.internal.encode;

import dev.soundcheck.interpret.Inputs;
import dev.soundcheck.interpret.Reply;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.verify.internal.encode.memory.CallerMemory;
import dev.soundcheck.verify.internal.encode.memory.MemoryWitness;
import dev.soundcheck.verify.internal.term.Dag;
import dev.soundcheck.verify.internal.term.Model;
import dev.soundcheck.verify.internal.term.Term;
import dev.soundcheck.verify.internal.term.Terms;
import dev.soundcheck.verify.internal.term.TooLarge;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What callees and loads answer, as variables. The two sides of a claim share one world: the nth
 * call with side effects gets the same reply on both, which is right where they are the same call.
 */
public final class Environment {
  private record Ending(Term stops, Term unwinds) {}

  private record Answered(FunctionSummary caller, CallTerms call, ReplyTerms reply) {}

  private record Loaded(Term guard, ValueTerms value) {}

  private final Terms terms;
  private final @Nullable List<Reply> script;
  private @Nullable CallerMemory memory;
  private boolean unrelated;
  private final Map<Integer, Ending> endings = new HashMap<>();
  private final Map<String, ValueTerms> results = new HashMap<>();
  private final List<Answered> pureCalls = new ArrayList<>();
  private final List<Loaded> loads = new ArrayList<>();

  /** For each variable of a reply, how many calls with side effects its callee may know of. */
  private final Map<Term, Integer> knowledge = new HashMap<>();

  /** Makes a world in which callees may do anything. */
  public Environment(Terms terms) {
    this.terms = terms;
    this.script = null;
  }

  /**
   * Makes a world in which calls with side effects get these replies, as {@link Inputs} gives them.
   */
  public Environment(Terms terms, List<Reply> script) {
    this.terms = terms;
    this.script = script;
  }

  /**
   * Gives the functions that are encoded from now on real memory. Without it, a load yields any
   * value.
   */
  public Environment with(CallerMemory supplied) {
    memory = supplied;
    return this;
  }

  /** Makes a world for one call, which is related to no other in what it answers or writes. */
  static Environment unrelated(Terms terms) {
    Environment world = new Environment(terms);
    world.unrelated = true;
    return world;
  }

  public Optional<CallerMemory> memory() {
    return Optional.ofNullable(memory);
  }

  ReplyTerms reply(FunctionSummary caller, CallTerms call) {
    if (call.isPure()) {
      return pureReply(caller, call);
    }
    ReplyTerms reply = null;
    for (Map.Entry<Integer, Term> entry : call.epoch().cases().entrySet()) {
      ReplyTerms here = replyAt(entry.getKey(), call.instruction().type());
      reply = reply == null ? here : here.orElse(terms, entry.getValue(), reply);
    }
    return Objects.requireNonNull(reply);
  }

  ValueTerms load(Instruction load, Term guard) {
    ValueTerms value = ValueTerms.fresh(terms, load.result().toString(), load.type(), true);
    loads.add(new Loaded(guard, value));
    return value;
  }

  /**
   * Returns the inputs on which the interpreter follows {@code model}.
   *
   * @param chooser the side whose choices the inputs hold
   * @param other the other side, or the same. Where the two make different calls, its gets the
   *     reply.
   */
  public Inputs inputs(
      Model model, List<Argument> arguments, FunctionSummary chooser, FunctionSummary other) {
    MemoryReplies withMemory = memory == null ? null : new MemoryReplies(terms, memory, model);
    SortedMap<Integer, Reply> replies = new TreeMap<>();
    for (FunctionSummary side : List.of(chooser, other)) {
      for (CallTerms call : side.calls()) {
        if (!call.isPure() && model.holds(call.guard())) {
          int epoch = epoch(call, model);
          ReplyTerms reply = replyAt(epoch, call.instruction().type());
          replies.put(
              epoch, withMemory == null ? reply.in(model) : withMemory.of(side, call, reply));
        }
      }
    }
    Set<Inputs.PureReply> table = new LinkedHashSet<>();
    for (Answered answered : pureCalls) {
      CallTerms call = answered.call();
      if (model.holds(call.guard())) {
        List<Constant> values =
            call.arguments().stream().map(argument -> argument.first().in(model)).toList();
        String callee = call.instruction().call().callee().name();
        table.add(
            withMemory == null
                ? new Inputs.PureReply(
                    callee, epoch(call, model), values, answered.reply().in(model))
                : new Inputs.PureReply(
                    callee,
                    epoch(call, model),
                    withMemory.arguments(call),
                    withMemory.of(answered.caller(), call, answered.reply()),
                    withMemory.given(answered.caller(), call)));
      }
    }
    if (withMemory != null) {
      table.addAll(withMemory.failedAllocations(chooser));
    }
    return new Inputs(
        arguments.stream().map(argument -> argument.in(model)).toList(),
        new ArrayList<>(replies.values()),
        // The first entry that fits applies, so those that ask more of memory come first.
        table.stream().sorted(Comparator.comparingInt(entry -> -entry.given().size())).toList(),
        loads.stream()
            .filter(load -> model.holds(load.guard()))
            .map(load -> load.value().in(model))
            .toList(),
        Choice.answers(chooser.choices(), model),
        memory == null ? List.of() : new MemoryWitness(memory).blocks(model));
  }

  /**
   * Returns, for each condition, how many calls with side effects can bear on the replies in it.
   */
  public List<Integer> callsBehind(List<Term> conditions) {
    Map<Term, Integer> behind = new HashMap<>(knowledge);
    for (Term term : Dag.postOrder(conditions, unused -> false)) {
      for (Term operand : term.operands()) {
        behind.merge(term, behind.getOrDefault(operand, 0), Math::max);
      }
    }
    return conditions.stream().map(condition -> behind.getOrDefault(condition, 0)).toList();
  }

  private static int epoch(CallTerms call, Model model) {
    return call.epoch().cases().entrySet().stream()
        .filter(entry -> model.holds(entry.getValue()))
        .findFirst()
        .orElseThrow()
        .getKey();
  }

  private ReplyTerms replyAt(int epoch, Type type) {
    if (script != null) {
      Reply reply = epoch < script.size() ? script.get(epoch) : Reply.of(Constant.VOID);
      return new ReplyTerms(
          terms.bool(reply.ending() != Reply.Ending.RETURNS),
          terms.bool(reply.ending() == Reply.Ending.UNWINDS),
          ValueTerms.of(
              terms, reply.value().type().equals(type) ? reply.value() : Constant.of(type, 0)),
          identity(epoch + 1));
    }
    String name = "call" + epoch;
    Ending ending = endings.computeIfAbsent(epoch, unused -> freshEnding(name));
    ValueTerms value =
        results.computeIfAbsent(name + type, unused -> ValueTerms.fresh(terms, name, type, true));
    return knowing(epoch + 1, ending, value, identity(epoch + 1));
  }

  /** Calls with side effects count up from 1, and the others down from the greatest number. */
  private Term identity(int number) {
    if (unrelated) {
      return terms.variable("call", CallerMemory.IDENTITY_BITS);
    }
    if (memory != null && Math.abs(number) >= 1 << (CallerMemory.IDENTITY_BITS - 1)) {
      throw new TooLarge();
    }
    return terms.constant(CallerMemory.IDENTITY_BITS, memory == null ? 0 : number);
  }

  private ReplyTerms knowing(int calls, Ending ending, ValueTerms value, Term identity) {
    knowledge.put(ending.stops(), calls);
    knowledge.put(ending.unwinds(), calls);
    value.terms().forEach(variable -> knowledge.put(variable, calls));
    return new ReplyTerms(ending.stops(), ending.unwinds(), value, identity);
  }

  private Ending freshEnding(String name) {
    return new Ending(terms.variable(name + ".stops", 1), terms.variable(name + ".unwinds", 1));
  }

  /**
   * A pure callee is a function, so a call gets the reply of the first earlier one that is the
   * same.
   *
   * <p>Across sides, the earlier call need only refine this one, so the target is encoded first. A
   * callee given poison may do whatever it does for some value. Assuming that it does just that
   * leaves the source fewer behaviours, and so proves nothing false.
   */
  private ReplyTerms pureReply(FunctionSummary caller, CallTerms call) {
    String name = call.instruction().call().callee().name();
    ReplyTerms reply =
        knowing(
            call.epoch().cases().lastKey(),
            freshEnding(name),
            ValueTerms.fresh(terms, name, call.instruction().type(), true),
            identity(-1 - pureCalls.size()));
    for (int i = pureCalls.size() - 1; i >= 0; i--) {
      Answered earlier = pureCalls.get(i);
      boolean sameSide = earlier.caller().equals(caller);
      if (!call.signature().equals(earlier.call().signature())
          || !call.passesLike(earlier.call(), !sameSide)) {
        continue;
      }
      Term same = terms.and(earlier.call().guard(), call.isRefinedBy(terms, earlier.call()));
      if (sameSide) {
        same = terms.and(same, earlier.call().isRefinedBy(terms, call));
      }
      if (!same.isZero()) {
        reply = earlier.reply().orElse(terms, same, reply);
      }
    }
    pureCalls.add(new Answered(caller, call, reply));
    return reply;
  }
}
