package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.Abi;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.verify.internal.encode.CallTerms;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a call carries that the call model does not check. A target's call may stand for a source's
 * only if it promises no more and passes its values in the same way: it then breaks a promise only
 * where the source's call does.
 *
 * @param memory the effects that the site and the declaration allow together
 * @param keywords the attributes that only restrict the callee, and may be dropped
 * @param promises the same for forward progress and for what the instruction's metadata carries
 * @param modelled how the model treats the call, which both sides must share
 * @param passing the calling convention, and the attributes that say how each value is passed
 * @param unmatched the passing attributes that only the site or only the declaration has. The
 *     LangRef wants each on both, so the call may be undefined.
 * @param fixedParameters how many arguments are not variadic, or -1 if the callee is not variadic
 * @param pointers what is promised of the result, and then of each argument
 */
record CallPromises(
    MemoryEffects memory,
    Set<String> keywords,
    Set<String> promises,
    Treatment modelled,
    Passing passing,
    Set<String> unmatched,
    int fixedParameters,
    List<PointerAttributes> pointers) {

  /**
   * The site and the declaration may each name a returned argument, and the model uses the first.
   */
  record Treatment(boolean pure, boolean readsNothing, List<Integer> returned) {}

  /**
   * How a call passes its values.
   *
   * @param attributes those of the result, and then those of each argument
   * @param features the callee's target features, if more than scalar integers are passed
   * @param abi see {@link Abi#of(Detail.Call)}
   */
  record Passing(
      String convention,
      List<Set<String>> attributes,
      Map<String, String> features,
      List<String> abi) {}

  static CallPromises of(Instruction instruction) {
    Detail.Call call = instruction.call();
    Declaration callee = call.callee();
    Set<String> keywords = keywords(call.attributes());
    keywords.addAll(keywords(callee.attributes()));
    Set<String> promises = new TreeSet<>();
    // With willreturn, which is modelled, mustprogress adds nothing.
    if (call.has(FunctionAttribute.MUSTPROGRESS) || call.has(FunctionAttribute.WILLRETURN)) {
      promises.add(call.has(FunctionAttribute.WILLRETURN) ? "willreturn" : "mustprogress");
    }
    instruction.metadata().carried().forEach((kind, value) -> promises.add(kind + " " + value));
    promises.addAll(Allocators.description(call.attributes()));
    if (Allocators.isOpaque(instruction)) {
      Allocators.descriptionBeyondName(callee).forEach(each -> promises.add("declared " + each));
    }
    List<Integer> returned =
        IntStream.range(0, instruction.operands().size())
            .filter(
                i -> instruction.operandAttributes(i).stream().anyMatch(ValueAttributes::returned))
            .boxed()
            .toList();
    return new CallPromises(
        memory(instruction),
        keywords,
        promises,
        new Treatment(!CallAccess.isEvent(call), !CallAccess.followsEvents(call), returned),
        new Passing(
            callee.attributes().convention(),
            CallTerms.passingAttributes(instruction),
            PairCompatibility.passesOnlyScalarIntegers(instruction)
                ? Map.of()
                : callee.attributes().carried(),
            Abi.of(call)),
        unmatched(call),
        callee.variadic() ? callee.parameters().size() : -1,
        Stream.concat(
                Stream.of(instruction.resultAttributes()),
                IntStream.range(0, instruction.operands().size())
                    .mapToObj(instruction::operandAttributes))
            .map(PointerAttributes::of)
            .toList());
  }

  /** Returns whether a target's call with these promises may stand for {@code source}. */
  boolean followFrom(CallPromises source) {
    Set<String> gained = new TreeSet<>(promises);
    gained.removeAll(source.promises);
    gained.remove("willreturn");
    if (source.promises.contains("willreturn")) {
      gained.remove("mustprogress");
    }
    boolean sourceMistyped =
        source.promises.stream().anyMatch(p -> p.startsWith(CallTerms.MISTYPED + " "));
    return gained.isEmpty()
        && knowsNoMoreThan(source)
        && source.unmatched.containsAll(unmatched)
        && passing.features().equals(source.passing.features())
        && passing.abi().equals(source.passing.abi())
        && (fixedParameters == source.fixedParameters || sourceMistyped);
  }

  /**
   * Returns whether this call shows no sign that the compiler knew more of the callee than {@code
   * source} says, as it does of a C function. A witness could contradict that knowledge. Any other
   * change only adds ways for the target to fail, and leaves a witness good.
   */
  boolean knowsNoMoreThan(CallPromises source) {
    return source.keywords.containsAll(keywords)
        && memory.contains(source.memory)
        && modelled.equals(source.modelled)
        && IntStream.range(0, Math.min(pointers.size(), source.pointers.size()))
            .allMatch(i -> pointers.get(i).useFollowsFrom(source.pointers.get(i)))
        && passing.convention().equals(source.passing.convention())
        // Calls with different numbers of arguments are told apart by the model itself.
        && (passing.attributes().size() != source.passing.attributes().size()
            || passing.attributes().equals(source.passing.attributes()));
  }

  /** Returns whether a call site promises nothing that its callee's declaration does not. */
  static boolean siteAddsNothing(Instruction instruction) {
    Detail.Call call = instruction.call();
    List<ValueAttributes> arguments =
        Collections.nCopies(call.arguments().size(), ValueAttributes.NONE);
    Detail.Call bare =
        new Detail.Call(call.callee(), ValueAttributes.NONE, arguments, FunctionAttributes.NONE);
    Instruction plain = instruction.withDetail(bare).withMetadata(Metadata.NONE);
    CallPromises written = of(instruction);
    return written.unmatched.isEmpty() && written.followFrom(of(plain));
  }

  /**
   * Returns whether a callee without side effects may still break what its caller promises, by
   * reading memory or by calling the caller again.
   */
  static boolean mayBreak(FunctionAttributes caller, Detail.Call call) {
    MemoryEffects reads =
        call.memory()
            .intersect(MemoryEffects.of(MemoryEffects.Access.READ))
            .with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE);
    List<String> promised = call.callee().attributes().promises();
    boolean mayRecurse = !promised.contains("nocallback") && !promised.contains("norecurse");
    return !caller.memory().contains(reads)
        || (caller.promises().contains("norecurse") && mayRecurse);
  }

  /** Returns the promises of a function or a call, apart from memory and the convention. */
  static Set<String> keywords(FunctionAttributes attributes) {
    Set<String> keywords = new TreeSet<>(attributes.withMemory(MemoryEffects.UNKNOWN).promises());
    keywords.remove(attributes.convention());
    if (attributes.has(FunctionAttribute.SPECULATABLE)) {
      keywords.add(FunctionAttribute.SPECULATABLE.keyword());
    }
    return keywords;
  }

  /** The operands show that no variadic argument is a pointer, which the call's detail cannot. */
  private static MemoryEffects memory(Instruction call) {
    MemoryEffects effects = call.call().memory();
    return call.operands().stream().anyMatch(operand -> operand.type().mayHoldPointer())
        ? effects
        : effects.with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE);
  }

  private static Set<String> unmatched(Detail.Call call) {
    Set<String> unmatched = new TreeSet<>();
    addUnmatched(unmatched, "the result", call.result(), call.callee().result());
    List<Parameter> parameters = call.callee().parameters();
    for (int i = 0; i < parameters.size(); i++) {
      addUnmatched(
          unmatched, "argument " + i, call.arguments().get(i), parameters.get(i).attributes());
    }
    return unmatched;
  }

  private static void addUnmatched(
      Set<String> unmatched, String value, ValueAttributes site, ValueAttributes declared) {
    Set<String> passed = PointerAttributes.of(List.of(site)).passing();
    Set<String> expected = PointerAttributes.of(List.of(declared)).passing();
    if (!passed.equals(expected)) {
      unmatched.add(value + " is passed as " + passed + " and declared as " + expected);
    }
  }
}
