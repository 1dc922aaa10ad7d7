package dev.soundcheck.ir.internal;

import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.FunctionAttributes;
import java.util.List;

/**
 * What the types of a function leave out, though its callers depend on it: its address space. The
 * reader describes it in a text that only serves to compare functions, and is not printed.
 */
public final class Abi {
  /** The key of the description in {@link FunctionAttributes#carried()}. */
  public static final String KEY = "(abi)";

  private Abi() {}

  /** Returns the description, which is empty for most functions. */
  public static String of(FunctionAttributes attributes) {
    return attributes.carried().getOrDefault(KEY, "");
  }

  /** Returns the callee's description, and the site's, which is empty if the site agrees. */
  public static List<String> of(Detail.Call call) {
    return List.of(of(call.callee().attributes()), of(call.attributes()));
  }
}
