package dev.soundcheck.verify.internal.claim.refinement.query;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttribute;
import dev.soundcheck.ir.FunctionAttributes;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a call carries that the call model does not check. A target's call may stand for a source's
 * only if it promises no more and passes its values in the same way: it then breaks a promise only
 * where the source's call does.
 *
 * @param memory the effects that the site and the declaration allow together
 * @param promises the attributes and metadata that only restrict the callee, and may be dropped
 * @param modelled how the model treats the call, which both sides must share
 * @param passing the calling convention, and the attributes that say how each value is passed
 * @param fixedParameters how many arguments are not variadic, or -1 if the callee is not variadic
 */
record CallPromises(
    MemoryEffects memory,
    Set<String> promises,
    Treatment modelled,
    Passing passing,
    int fixedParameters) {
  /** The reader carries this for a call whose type differs from its callee's. */
  private static final String MISTYPED = "type";

  record Treatment(boolean pure, boolean readsNothing, OptionalInt returned) {}

  /** The attributes of the result come first, and then those of each argument. */
  record Passing(String convention, List<Set<String>> attributes) {}

  static CallPromises of(Instruction instruction) {
    Detail.Call call = instruction.call();
    Declaration callee = call.callee();
    Set<String> promises = keywords(call.attributes());
    promises.addAll(keywords(callee.attributes()));
    // With willreturn, which is modelled, mustprogress adds nothing.
    if (call.has(FunctionAttribute.MUSTPROGRESS) || call.has(FunctionAttribute.WILLRETURN)) {
      promises.add(call.has(FunctionAttribute.WILLRETURN) ? "willreturn" : "mustprogress");
    }
    instruction.metadata().carried().forEach((kind, value) -> promises.add(kind + " " + value));
    List<Set<String>> values = new ArrayList<>(List.of(passing(instruction.resultAttributes())));
    for (int i = 0; i < instruction.operands().size(); i++) {
      values.add(passing(instruction.operandAttributes(i)));
    }
    return new CallPromises(
        call.memory(),
        promises,
        new Treatment(call.isPure(), call.has(FunctionAttribute.READNONE), call.returnedArgument()),
        new Passing(callee.attributes().convention(), values),
        callee.variadic() ? callee.parameters().size() : -1);
  }

  /** Returns whether a target's call with these promises may stand for {@code source}. */
  boolean followFrom(CallPromises source) {
    Set<String> gained = new TreeSet<>(promises);
    gained.removeAll(source.promises);
    gained.remove("willreturn");
    if (source.promises.contains("willreturn")) {
      gained.remove("mustprogress");
    }
    List<Set<String>> values = passing.attributes();
    boolean sourceMistyped = source.promises.stream().anyMatch(p -> p.startsWith(MISTYPED + " "));
    return gained.isEmpty()
        && memory.contains(source.memory)
        && modelled.equals(source.modelled)
        && passing.convention().equals(source.passing.convention())
        // Calls with different numbers of arguments are told apart by the model itself.
        && (values.size() != source.passing.attributes().size() || passing.equals(source.passing))
        && (fixedParameters == source.fixedParameters || sourceMistyped);
  }

  /** Returns whether a call site promises nothing that its callee's declaration does not. */
  static boolean siteAddsNothing(Instruction instruction) {
    Detail.Call call = instruction.call();
    List<ValueAttributes> arguments =
        Collections.nCopies(call.arguments().size(), ValueAttributes.NONE);
    Detail.Call bare =
        new Detail.Call(call.callee(), ValueAttributes.NONE, arguments, FunctionAttributes.NONE);
    Instruction plain = instruction.withDetail(bare).withMetadata(Metadata.NONE);
    return of(instruction).followFrom(of(plain));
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

  private static Set<String> passing(List<ValueAttributes> attributes) {
    Set<String> others = new TreeSet<>();
    attributes.forEach(each -> others.addAll(each.others()));
    return others;
  }
}
