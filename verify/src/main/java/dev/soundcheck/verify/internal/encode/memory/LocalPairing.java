package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Register;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Allocators;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.ir.internal.Locals;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.PointerAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of the source's blocks take the number and the address of one of the target's.
 *
 * <p>Where a block lies is the source's choice, so this is a Skolem function. Any pairing of blocks
 * that are alike is sound, and a poor one only loses a proof.
 */
final class LocalPairing {
  /**
   * A place that allocates.
   *
   * @param shape what two blocks must share to be paired: their kind, and their size if it is known
   * @param firstUse where its address is first shown to others or inspected, or null if it never is
   * @param parameter the position of the byval parameter that it copies, or -1
   */
  private record Site(
      String name, String shape, long alignment, @Nullable String firstUse, int parameter) {}

  /** The shape of the blocks that take no room, of which many may share a place. */
  private static final String EMPTY = "stack 0";

  private LocalPairing() {}

  /** Returns, for the names of some of the source's sites, the name of one of the target's. */
  static Map<String, String> of(IrFunction source, IrFunction target, DataLayout layout) {
    List<Site> ours = sites(source, layout);
    List<Site> theirs = sites(target, layout);
    List<BiPredicate<Site, Site>> likenesses =
        List.of(
            (a, b) ->
                a.firstUse() != null
                    && a.firstUse().equals(b.firstUse())
                    && a.name().equals(b.name()),
            (a, b) -> a.firstUse() != null && a.firstUse().equals(b.firstUse()),
            (a, b) -> (a.firstUse() == null || b.firstUse() != null) && a.name().equals(b.name()),
            (a, b) -> a.firstUse() != null && b.firstUse() != null,
            (a, b) -> !a.shape().startsWith("stack"),
            (a, b) -> a.firstUse() == null && a.parameter() >= 0 && a.parameter() == b.parameter());
    Map<String, String> pairs = new HashMap<>();
    for (BiPredicate<Site, Site> alike : likenesses) {
      for (Site their : theirs) {
        for (Site our : ours) {
          if (!pairs.containsKey(our.name())
              && (our.shape().equals(EMPTY) || !pairs.containsValue(their.name()))
              && our.shape().equals(their.shape())
              && our.alignment() <= their.alignment()
              && alike.test(our, their)) {
            pairs.put(our.name(), their.name());
          }
        }
      }
    }
    return pairs;
  }

  /** Returns how many of a function's sites have their address shown or inspected. */
  static long shown(IrFunction function, DataLayout layout) {
    return sites(function, layout).stream().filter(site -> site.firstUse() != null).count();
  }

  private static List<Site> sites(IrFunction function, DataLayout layout) {
    List<Site> sites = new ArrayList<>();
    List<Instruction> instructions = function.instructions();
    for (Parameter parameter : function.parameters()) {
      Optional<Type> copied = PointerAttributes.of(parameter).byval();
      if (copied.isPresent()) {
        sites.add(
            new Site(
                parameter.name(),
                "stack " + layout.allocSize(copied.get()),
                Locals.alignment(parameter, layout),
                firstUse(parameter.register(), instructions),
                function.parameters().indexOf(parameter)));
      }
    }
    for (Instruction instruction : instructions) {
      String shape;
      if (instruction.opcode() == Opcode.ALLOCA) {
        shape =
            "stack" + Locals.constantSize(instruction, layout).map(size -> " " + size).orElse("");
      } else if (MemoryCall.of(instruction).orElse(null) == MemoryCall.ALLOCATE) {
        // Any other allocator may do more than is modelled, such as to align a block to a page.
        String callee = instruction.call().callee().name();
        shape =
            (MemoryCall.allocator(instruction).mayFail() ? "heap " : "heap, or an exception, ")
                + (Allocators.isStandard(instruction)
                    ? MemoryCall.family(instruction)
                    : "by " + callee);
      } else if (Locals.isFreshResult(instruction)) {
        shape = "result " + instruction.call().callee().name();
      } else {
        continue;
      }
      Site site =
          new Site(
              instruction.name(),
              shape,
              Locals.alignment(instruction, layout),
              firstUse(instruction.result(), instructions),
              -1);
      // Left without a partner, the source's block is put where such a use is undefined.
      if (site.firstUse() != null
          || Locals.isFreshResult(instruction)
          || instructions.stream()
              .allMatch(user -> neededAlignment(user, instruction.result()) <= site.alignment())) {
        sites.add(site);
      }
    }
    return sites;
  }

  /** A call is described in a way that survives the changes that passes make around it. */
  private static @Nullable String firstUse(Register block, List<Instruction> instructions) {
    Set<Operand> derived = new HashSet<>(List.of(block));
    Map<String, Integer> calls = new HashMap<>();
    String other = null;
    for (Instruction user : instructions) {
      String callee = CallAccess.callsUnknown(user) ? user.call().callee().name() : null;
      int earlier = callee == null ? 0 : calls.merge(callee, 1, Integer::sum);
      for (int i = 0; i < user.operands().size(); i++) {
        if (!derived.contains(user.operand(i))) {
          continue;
        }
        if (callee != null) {
          return callee + " " + earlier + " " + i;
        }
        switch (user.opcode()) {
          case LOAD -> {}
          case STORE -> other = other == null && i == 0 ? "store" : other;
          case RET, ICMP, PTRTOINT, PTRTOADDR, PTRMASK ->
              other = other == null ? user.opcode().mnemonic() : other;
          default -> derived.add(user.result());
        }
      }
    }
    return other;
  }

  private static long neededAlignment(Instruction user, Register block) {
    int position = user.operands().lastIndexOf(block);
    if (position < 0) {
      return 1;
    }
    return user.detail() instanceof Detail.Access access
        ? access.alignment()
        : PointerAttributes.of(user.operandAttributes(position)).alignment();
  }
}
