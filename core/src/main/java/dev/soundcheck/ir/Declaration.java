package dev.soundcheck.ir;

import java.util.List;

/**
 * A function's name, type and attributes.
 *
 * @param name without {@code @} or quotes
 * @param returnType {@link Type#VOID} if there is no result
 * @param result what is promised of the result
 * @param parameters the fixed ones, in order
 * @param variadic whether further arguments may follow
 * @param attributes those of the function as a whole
 */
public record Declaration(
    String name,
    Type returnType,
    ValueAttributes result,
    List<Parameter> parameters,
    boolean variadic,
    FunctionAttributes attributes) {
  /** Copies the list. */
  public Declaration {
    parameters = List.copyOf(parameters);
  }

  /** Returns a declaration with no attribute on the function or its result. */
  public static Declaration of(String name, Type returnType, List<Parameter> parameters) {
    return new Declaration(
        name, returnType, ValueAttributes.NONE, parameters, false, FunctionAttributes.NONE);
  }

  /** Returns this declaration under another name. */
  public Declaration withName(String other) {
    return new Declaration(other, returnType, result, parameters, variadic, attributes);
  }

  /** Returns this declaration with other parameters. */
  public Declaration withParameters(List<Parameter> others) {
    return new Declaration(name, returnType, result, others, variadic, attributes);
  }

  /** Returns this declaration with other attributes. */
  public Declaration withAttributes(FunctionAttributes others) {
    return new Declaration(name, returnType, result, parameters, variadic, others);
  }

  /** Returns the first line of a definition as LLVM writes it, without the opening brace. */
  public String header() {
    return Syntax.of(this, true);
  }

  /** Returns the {@code declare} line as LLVM writes it. */
  @Override
  public String toString() {
    return Syntax.of(this, false);
  }
}
