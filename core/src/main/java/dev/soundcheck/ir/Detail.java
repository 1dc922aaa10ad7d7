package dev.soundcheck.ir;

import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** What an instruction holds beside its operands. Its opcode's {@link Shape} says which kind. */
public sealed interface Detail
    permits Comparison,
        FloatComparison,
        Detail.None,
        Detail.Indices,
        Detail.Labels,
        Detail.Call,
        Detail.Access,
        Detail.Indexed,
        Detail.Allocation,
        Detail.Bundles,
        Detail.Verbatim {
  /** The detail of an instruction that needs none. */
  Detail NONE = new None();

  /** The kind of {@link #NONE}. */
  record None() implements Detail {}

  /** The path into a struct, or a shuffle's mask, in which -1 is a poison lane. */
  record Indices(List<Integer> values) implements Detail {
    /** Copies the list. */
    public Indices {
      values = List.copyOf(values);
    }
  }

  /** A terminator's successors, or the predecessor for each operand of a phi. */
  record Labels(List<String> names) implements Detail {
    /** Copies the list. */
    public Labels {
      names = List.copyOf(names);
    }
  }

  /**
   * A callee, and the attributes at the call site. An intrinsic has this detail only when its
   * result or an argument has an attribute.
   *
   * @param callee as the module declares it
   * @param result what the call site promises of the result
   * @param arguments what it promises of each operand
   * @param attributes those after the arguments
   */
  record Call(
      Declaration callee,
      ValueAttributes result,
      List<ValueAttributes> arguments,
      FunctionAttributes attributes)
      implements Detail {
    /** Copies the list. */
    public Call {
      arguments = List.copyOf(arguments);
    }

    /** Returns a call with no attributes of its own. */
    public static Call to(Declaration callee) {
      return new Call(
          callee,
          ValueAttributes.NONE,
          Collections.nCopies(callee.parameters().size(), ValueAttributes.NONE),
          FunctionAttributes.NONE);
    }

    /**
     * Returns whether the call is through a pointer. The callee then has no name, and the pointer
     * is its first argument.
     */
    public boolean isIndirect() {
      return callee.name().isEmpty();
    }

    /** Returns whether the call site or the declaration has {@code attribute}, or implies it. */
    public boolean has(FunctionAttribute attribute) {
      if (attributes.has(attribute) || callee.attributes().has(attribute)) {
        return true;
      }
      // Without side effects, the only progress that a callee can make is to end.
      return switch (attribute) {
        case WILLRETURN -> has(FunctionAttribute.MUSTPROGRESS) && isPure();
        case READNONE -> memory().equals(MemoryEffects.NONE);
        case READONLY -> memory().mayRead() && !memory().mayWrite();
        default -> false;
      };
    }

    /**
     * Returns the effects that both the call site and the declaration allow. A callee that is given
     * no pointer has no argument memory.
     */
    public MemoryEffects memory() {
      MemoryEffects both = attributes.memory().intersect(callee.attributes().memory());
      boolean mayPassPointer = arguments.size() > callee.parameters().size();
      for (Parameter parameter : callee.parameters()) {
        mayPassPointer |= parameter.type().mayHoldPointer();
      }
      return mayPassPointer
          ? both
          : both.with(MemoryEffects.Location.ARGMEM, MemoryEffects.Access.NONE);
    }

    /** Returns whether the callee has no side effect, so that the call is not itself observable. */
    public boolean isPure() {
      return !memory().mayWrite() || has(FunctionAttribute.SPECULATABLE);
    }

    /** Returns the attributes that the call site and the declaration give an argument. */
    List<ValueAttributes> argumentAttributes(int index) {
      return index < callee.parameters().size()
          ? List.of(arguments.get(index), callee.parameters().get(index).attributes())
          : List.of(arguments.get(index));
    }

    /** Returns the position of the argument that the call is known to return, if any. */
    public OptionalInt returnedArgument() {
      return IntStream.range(0, arguments.size())
          .filter(i -> argumentAttributes(i).stream().anyMatch(ValueAttributes::returned))
          .findFirst();
    }
  }

  /**
   * A load or store that is not atomic.
   *
   * @param isVolatile whether it is marked {@code volatile}
   * @param alignment in bytes, or 0 if none is written
   */
  record Access(boolean isVolatile, long alignment) implements Detail {
    /**
     * Checks the alignment.
     *
     * @throws IllegalArgumentException if it is negative
     */
    public Access {
      if (alignment < 0) {
        throw new IllegalArgumentException("an alignment must not be negative: " + alignment);
      }
    }
  }

  /** The type that the first index of a {@code getelementptr} steps over. */
  record Indexed(Type type) implements Detail {}

  /**
   * What an {@code alloca} reserves.
   *
   * @param type of each element; the operand is their number
   * @param alignment in bytes, or 0 if none is written
   */
  record Allocation(Type type, long alignment) implements Detail {}

  /**
   * The operand bundles of an {@code llvm.assume}, whose arguments follow its condition.
   *
   * @param tags such as {@code nonnull}, in order
   * @param sizes how many operands each has
   */
  record Bundles(List<String> tags, List<Integer> sizes) implements Detail {
    /** Copies the lists. */
    public Bundles {
      tags = List.copyOf(tags);
      sizes = List.copyOf(sizes);
    }
  }

  /**
   * An instruction that is not modelled, as text with a hole for each register that it reads.
   *
   * @param construct what to call it in a message, such as {@code fadd}
   * @param pieces the text around the operands, so one more than there are of them
   * @param terminator whether it ends its block
   * @param successors the labels that it may branch to
   */
  record Verbatim(
      String construct, List<String> pieces, boolean terminator, List<String> successors)
      implements Detail {
    /** Copies the lists. */
    public Verbatim {
      pieces = List.copyOf(pieces);
      successors = List.copyOf(successors);
    }
  }
}
