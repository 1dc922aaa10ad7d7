package dev.soundcheck.verify.internal.encode.memory;

import dev.soundcheck.verify.internal.term.Term;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The contents of memory at one point, as the chain of what was done to it. */
public abstract class Memory {
  /** What the caller supplies. */
  public static final Memory INITIAL = new Memory() {};

  private Memory() {}

  /** One memory where {@code condition} holds, and another elsewhere. */
  static final class Merged extends Memory {
    final Term condition;
    final Memory then;
    final Memory otherwise;

    Merged(Term condition, Memory then, Memory otherwise) {
      this.condition = condition;
      this.then = then;
      this.otherwise = otherwise;
    }
  }

  /** An earlier memory after one change. */
  static final class Changed extends Memory {
    final Memory before;
    final Change change;

    Changed(Memory before, Change change) {
      this.before = before;
      this.change = change;
    }
  }

  /** Something that is done to memory. */
  public sealed interface Change {
    /** Returns the block that is changed. A call may change many, and has none. */
    Term block();
  }

  /** Writes {@code bytes} at an address that is a multiple of {@code alignment}. */
  public record Store(PointerTerms to, long alignment, List<ByteTerms> bytes) implements Change {
    @Override
    public Term block() {
      return to.block();
    }
  }

  /** Writes one byte {@code length} times. */
  public record Fill(PointerTerms to, Term length, ByteTerms value) implements Change {
    @Override
    public Term block() {
      return to.block();
    }
  }

  /**
   * Writes the bytes that were at {@code from}. Both addresses are multiples of the alignment.
   *
   * @param maker if not null, the bytes are those that were there at the entry, and stand for what
   *     this call left in a new block. Their pointers may be to what it can reach.
   */
  public record Copy(
      PointerTerms to, PointerTerms from, Term length, long alignment, @Nullable CallView maker)
      implements Change {
    public Copy(PointerTerms to, PointerTerms from, Term length, long alignment) {
      this(to, from, length, alignment, null);
    }

    public boolean fromInitial() {
      return maker != null;
    }

    @Override
    public Term block() {
      return to.block();
    }
  }

  /** Starts or ends a block's lifetime, and fills the block with {@code value}. */
  public record Lifetime(Term block, boolean isLive, ByteTerms value) implements Change {}

  /**
   * Lets a callee write what it may.
   *
   * @param identity is equal for two calls that must do the same
   * @param returns whether the callee returns
   */
  public record Havoc(CallView call, Term identity, Term returns) implements Change {
    @Override
    public Term block() {
      throw new IllegalStateException("a call has no one block");
    }
  }

  /**
   * Stands for any number of iterations of a loop: the blocks for which {@code covers} holds may
   * have any contents, and be alive or dead.
   *
   * @param addsUndef whether a byte may have become undef
   */
  public record Forget(UnaryOperator<Term> covers, boolean addsUndef) implements Change {
    @Override
    public Term block() {
      throw new IllegalStateException("a loop has no one block");
    }
  }

  public Memory after(Change change) {
    return new Changed(this, change);
  }

  /** Returns this memory where {@code condition} holds, and {@code other} elsewhere. */
  public Memory orElse(Term condition, Memory other) {
    if (condition.isConstant() || equals(other)) {
      return condition.isZero() ? other : this;
    }
    return new Merged(condition, this, other);
  }
}
