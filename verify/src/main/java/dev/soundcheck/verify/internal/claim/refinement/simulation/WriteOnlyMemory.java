package dev.soundcheck.verify.internal.claim.refinement.simulation;

import dev.soundcheck.ir.MemoryEffects;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.verify.internal.claim.refinement.attributes.DefUse;
import dev.soundcheck.verify.internal.claim.refinement.attributes.PointerUses;
import dev.soundcheck.verify.internal.encode.memory.IteArms;
import dev.soundcheck.verify.internal.term.Term;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The memory that the target promises only to write. A read of it gives poison until the byte is
 * written, which a simulation does not track. So no such read is allowed, even if the source makes
 * it too.
 */
final class WriteOnlyMemory {
  private final Context context;

  /** The positions of the write-only parameters, but for those whose uses plainly read nothing. */
  private final Set<Integer> parameters = new HashSet<>();

  private final boolean includesOther;
  private boolean isParameterCaptured;

  WriteOnlyMemory(Context context, Side target) {
    this.context = context;
    MemoryEffects effects = target.function().declaration().attributes().memory();
    includesOther = effects.access(MemoryEffects.Location.OTHER) == MemoryEffects.Access.WRITE;
    List<Parameter> all = target.function().parameters();
    for (int i = 0; i < all.size(); i++) {
      Parameter parameter = all.get(i);
      boolean isWriteOnly =
          parameter.type().equals(Type.POINTER)
              && (PointerAttributes.of(parameter).has("writeonly")
                  || effects.access(MemoryEffects.Location.ARGMEM) == MemoryEffects.Access.WRITE);
      if (isWriteOnly
          && new PointerUses(new DefUse(target.function()), parameter.register()).mayBeRead()) {
        parameters.add(i);
        isParameterCaptured |= target.uses().isCaptured(parameter.register());
      }
    }
  }

  boolean mayBeReachedBy(Term provenance) {
    return (includesOther || !parameters.isEmpty())
        && IteArms.of(provenance).stream().anyMatch(this::mayInclude);
  }

  private boolean mayInclude(Term arm) {
    Provenance.Root root = context.provenance.rootOf(arm);
    if (root == null) {
      return !arm.isZero()
          && (includesOther || isParameterCaptured || !context.provenance.isForeign(arm));
    }
    return switch (root.kind()) {
      case ALLOCA -> false;
      case GLOBAL -> includesOther && context.locals.constant(arm) == null;
      case PARAMETER -> parameters.contains(root.position());
    };
  }
}
