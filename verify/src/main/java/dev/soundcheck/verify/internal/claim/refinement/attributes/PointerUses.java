package dev.soundcheck.verify.internal.claim.refinement.attributes;

import dev.soundcheck.ir.Comparison;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import dev.soundcheck.ir.internal.CallAccess;
import dev.soundcheck.ir.internal.PointerAttributes;
import dev.soundcheck.ir.internal.VolatileAccess;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a function may do with one pointer and with those that are based on it, on any path. A use
 * that is not understood is an escape, after which anything may be done.
 */
public final class PointerUses {
  private static final PointerAttributes ONLY_RETURNED = captures("ret: address,provenance");
  private static final PointerAttributes NULL_TEST = captures("address_is_null");
  private static final PointerAttributes ADDRESS = captures("address");

  private final Operand root;
  private final Set<Operand> derived = new HashSet<>();
  private final Deque<Operand> pending = new ArrayDeque<>();
  private final Set<Instruction> escapes = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Each is the strongest {@code captures} attribute that allows some use. */
  private final Set<PointerAttributes> captured = new HashSet<>();

  private boolean reads;
  private boolean writes;
  private boolean frees;

  /** Follows {@code root} through a function, which has nothing that is not modelled. */
  public PointerUses(DefUse values, Operand root) {
    this.root = root;
    follow(root);
    while (!pending.isEmpty()) {
      Operand pointer = pending.remove();
      for (Instruction user : values.users(pointer)) {
        for (int i = 0; i < user.operands().size(); i++) {
          if (user.operand(i).equals(pointer)) {
            note(user, i);
          }
        }
      }
    }
  }

  /** Returns the pointers that may be based on the root, the root among them. */
  Set<Operand> derived() {
    return derived;
  }

  /** Returns the instructions after which memory may be accessed through an unseen copy. */
  Set<Instruction> escapes() {
    return escapes;
  }

  /** Returns whether nothing is done with the pointer but to access memory. */
  public boolean isOnlyAccessed() {
    return escapes.isEmpty() && captured.isEmpty();
  }

  /** Returns whether memory may be read through the pointer, or through an unseen copy of it. */
  public boolean mayBeRead() {
    return reads || !escapes.isEmpty();
  }

  /**
   * Returns whether some use stores the pointer, makes an integer of it or lets a callee keep it
   * and write through it. A use that is merely not understood does not count.
   */
  public boolean isSurelyHandedOut() {
    return escapes.stream()
        .anyMatch(
            user ->
                user.opcode() == Opcode.PTRTOINT
                    || (user.opcode() == Opcode.STORE && derived.contains(user.operand(0)))
                    || (CallAccess.callsUnknown(user) && isKeptForWriting(user)));
  }

  private boolean isKeptForWriting(Instruction call) {
    CallAccess access = new CallAccess(call);
    return IntStream.range(0, call.operands().size())
        .anyMatch(
            i ->
                derived.contains(call.operand(i))
                    && access.writesThrough(i)
                    && access.argument(i).mayKeepForWriting()
                    && !access.argument(i).has("byval"));
  }

  /** Returns whether a parameter with these uses keeps an attribute, as LLVM spells it. */
  boolean keep(String attribute) {
    return escapes.isEmpty()
        && switch (attribute) {
          case "readnone" -> !reads && !writes;
          case "readonly" -> !writes;
          case "writeonly" -> !reads;
          case "nofree" -> !frees;
          default ->
              (attribute.equals("nocapture") || attribute.startsWith("captures("))
                  && captured.stream().allMatch(use -> use.capturesNoMoreThan(spelled(attribute)));
        };
  }

  private void note(Instruction user, int position) {
    if (DefUse.bases(user).contains(user.operand(position))) {
      follow(user.result());
    } else if (VolatileAccess.is(user)) {
      escapes.add(user);
    } else if (user.opcode() == Opcode.LOAD) {
      reads = true;
    } else if (user.opcode() == Opcode.STORE && position == 1) {
      writes = true;
    } else if (user.opcode() == Opcode.ICMP) {
      captured.add(isNullTest(user, position) ? NULL_TEST : ADDRESS);
    } else if (user.opcode() == Opcode.RET) {
      captured.add(ONLY_RETURNED);
    } else if (user.opcode() == Opcode.CALL && user.operand(position).type().equals(Type.POINTER)) {
      passed(user, position);
    } else if (user.opcode() != Opcode.ASSUME) {
      escapes.add(user);
    }
  }

  private boolean isNullTest(Instruction comparison, int position) {
    return comparison.operand(position).equals(root)
        && (comparison.comparison() == Comparison.EQ || comparison.comparison() == Comparison.NE)
        && comparison.operand(1 - position).equals(Constant.of(Type.POINTER, 0));
  }

  private void passed(Instruction call, int position) {
    CallAccess access = new CallAccess(call);
    PointerAttributes promised = access.argument(position);
    // The copy of a byval argument is made by the caller, whatever the callee promises.
    reads |= access.readsThrough(position) || promised.has("byval");
    writes |= access.writesThrough(position);
    frees |= access.mayFree() && !promised.has("nofree");
    boolean isReturned =
        call.operandAttributes(position).stream().anyMatch(ValueAttributes::returned);
    if (promised.capturesNothing() && !isReturned) {
      return;
    }
    boolean returnsPointer = call.type().equals(Type.POINTER);
    if (promised.mayKeep()
        || (!returnsPointer && call.hasResult() && (promised.mayReturn() || isReturned))) {
      escapes.add(call);
    } else if (!promised.capturesNoMoreThan(ONLY_RETURNED) || !returnsPointer) {
      boolean testsNull =
          call.operand(position).equals(root) && promised.capturesNoMoreThan(NULL_TEST);
      captured.add(testsNull ? NULL_TEST : ADDRESS);
    }
    if (returnsPointer) {
      follow(call.result());
    }
  }

  private void follow(Operand pointer) {
    if (derived.add(pointer)) {
      pending.add(pointer);
    }
  }

  private static PointerAttributes captures(String parts) {
    return spelled("captures(" + parts + ")");
  }

  static PointerAttributes spelled(String attribute) {
    return PointerAttributes.of(
        List.of(new ValueAttributes(false, List.of(), false, List.of(attribute))));
  }
}
