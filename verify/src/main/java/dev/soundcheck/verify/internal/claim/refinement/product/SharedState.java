package dev.soundcheck.verify.internal.claim.refinement.product;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.internal.Floats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A guess at which registers of the target hold the same bits as registers of the source at a cut
 * point. The two get one variable, so that like float operations on them are one term and make
 * corresponding choices. Each edge into the cut point must then show that the bits are the same.
 */
enum SharedState {
  /** The floats, and the integers that have the same name. */
  ALL,
  FLOATS,
  NONE;

  /** Returns the guesses worth trying. Integers alone need no sharing: invariants relate them. */
  static List<SharedState> guessesFor(IrFunction target) {
    return Floats.occurIn(target) ? List.of(values()) : List.of(NONE);
  }

  /**
   * Returns the name in the source for names in the target. A float goes with its namesake, or else
   * with the first float of its type that is left.
   */
  Map<String, String> match(List<Register> source, List<Register> target) {
    Map<String, String> twins = new LinkedHashMap<>();
    List<Register> left = new ArrayList<>(source);
    for (Register register : this == NONE ? List.<Register>of() : target) {
      if ((this == ALL || Floats.occurIn(register.type())) && left.remove(register)) {
        twins.put(register.name(), register.name());
      }
    }
    for (Register register : this == NONE ? List.<Register>of() : target) {
      if (Floats.occurIn(register.type()) && !twins.containsKey(register.name())) {
        left.stream()
            .filter(other -> other.type().equals(register.type()))
            .findFirst()
            .ifPresent(
                other -> {
                  left.remove(other);
                  twins.put(register.name(), other.name());
                });
      }
    }
    return twins;
  }
}
