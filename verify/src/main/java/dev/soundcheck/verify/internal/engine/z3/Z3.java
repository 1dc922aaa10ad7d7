package dev.soundcheck.verify.internal.engine.z3;

import com.microsoft.z3.Native;
import com.microsoft.z3.Z3Exception;
import com.microsoft.z3.enumerations.Z3_ast_kind;
import com.microsoft.z3.enumerations.Z3_decl_kind;
import com.microsoft.z3.enumerations.Z3_lbool;
import com.microsoft.z3.enumerations.Z3_sort_kind;
import java.math.BigInteger;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A pool of Z3 contexts, each used by one thread at a time. The library is loaded by the first
 * query. The native interface is used directly, so that memory is freed when a query ends and not
 * when the collector next runs.
 */
public final class Z3 implements AutoCloseable {

  /** How often a query is started again after another query's use of memory has stopped it. */
  private static final int RESTARTS = 3;

  /** A context keeps some memory from each query, so it is replaced after this many. */
  private static final int QUERIES_PER_CONTEXT = 200;

  /** How long a query may outlast its limit. */
  private static final long GRACE_MILLIS = 200;

  /** The same for the first query, which also unpacks and loads the library. */
  private static final long LOADING_MILLIS = 5000;

  private static final Pattern DECLARATION = Pattern.compile("\\(declare-(?:const|fun) (\\S+)");

  private final Watchdog watchdog = new Watchdog();
  private final Deque<Session> idle = new ConcurrentLinkedDeque<>();
  private volatile boolean loaded;

  /** What Z3 said. */
  public enum Status {
    SAT,
    UNSAT,
    UNKNOWN
  }

  /**
   * Z3's answer.
   *
   * @param values for a satisfiable query, each declared constant that matters; true is 1
   * @param reason why the status is unknown
   */
  public record Response(Status status, Map<String, BigInteger> values, String reason) {}

  private record Attempt(Response response, boolean crowdedOut) {}

  private record Session(long context, Object owner, int queries) {}

  /**
   * Checks assertions. An interrupt of the calling thread stops the query.
   *
   * @param logic an SMT-LIB logic, or empty for Z3's plain incremental core
   * @param owner whose query it is. A context serves one owner, so that which model is found does
   *     not depend on what else is being checked.
   */
  public Response check(String logic, String assertions, long millis, Object owner) {
    Interrupter interrupter = new Interrupter();
    return watchdog
        .within(
            Math.min(millis, Integer.MAX_VALUE) + (loaded ? GRACE_MILLIS : LOADING_MILLIS),
            () -> checkWithRestarts(logic, assertions, millis, owner, interrupter),
            interrupter::fire)
        .orElse(new Response(Status.UNKNOWN, Map.of(), "timeout"));
  }

  private Response checkWithRestarts(
      String logic, String assertions, long millis, Object owner, Interrupter interrupter) {
    long start = System.nanoTime();
    LongSupplier left =
        () -> interrupter.hasFired() ? 0 : millis - (System.nanoTime() - start) / 1_000_000;
    for (int restarts = 0; ; restarts++) {
      Attempt attempt = attempt(logic, assertions, left.getAsLong(), owner, interrupter);
      if (!attempt.crowdedOut() || restarts == RESTARTS || !MemoryLimit.awaitRoom(left)) {
        return attempt.response();
      }
    }
  }

  @Override
  public void close() {
    for (Session session = idle.poll(); session != null; session = idle.poll()) {
      Native.delContext(session.context());
    }
  }

  private Attempt attempt(
      String logic, String assertions, long millis, Object owner, Interrupter interrupter) {
    Session session = take(owner);
    loaded = true;
    long context = session.context();
    long solver =
        logic.isEmpty()
            ? Native.mkSimpleSolver(context)
            : Native.mkSolverForLogic(context, Native.mkStringSymbol(context, logic));
    Native.solverIncRef(context, solver);
    Runnable discard =
        () -> {
          Native.solverDecRef(context, solver);
          Native.delContext(context);
        };
    Response response;
    try {
      response = interrupter.during(context, () -> solve(context, solver, assertions, millis));
    } catch (Z3Exception e) {
      String message = String.valueOf(e.getMessage());
      if (!message.contains("memory") && !message.contains("canceled")) {
        discard.run();
        throw e;
      }
      response = new Response(Status.UNKNOWN, Map.of(), message);
    } catch (IllegalStateException e) {
      discard.run();
      throw e;
    }
    if (response.reason().contains("memory")) {
      close();
      return new Attempt(response, !MemoryLimit.isToBlame(response.reason(), discard));
    }
    if (response.status() == Status.UNKNOWN
        || interrupter.hasFired()
        || session.queries() >= QUERIES_PER_CONTEXT) {
      discard.run();
    } else {
      Native.solverDecRef(context, solver);
      idle.push(new Session(context, owner, session.queries() + 1));
    }
    return new Attempt(response, false);
  }

  private Session take(Object owner) {
    for (Session session : List.copyOf(idle)) {
      if (session.owner().equals(owner) && idle.remove(session)) {
        return session;
      }
    }
    Session oldest =
        idle.size() > Runtime.getRuntime().availableProcessors() ? idle.pollLast() : null;
    if (oldest != null) {
      Native.delContext(oldest.context());
    }
    return new Session(open(), owner, 0);
  }

  /** Z3 requires that contexts be made one at a time. */
  private static synchronized long open() {
    MemoryLimit.limit();
    long context = Native.mkContextRc(0);
    Native.setInternalErrorHandler(context);
    return context;
  }

  private static Response solve(long context, long solver, String assertions, long millis) {
    long parameters = Native.mkParams(context);
    Native.paramsIncRef(context, parameters);
    int timeout = (int) Math.max(1, Math.min(millis, Integer.MAX_VALUE));
    Native.paramsSetUint(context, parameters, Native.mkStringSymbol(context, "timeout"), timeout);
    // Z3 would otherwise take Ctrl-C for itself, and only give up the query.
    Native.paramsSetBool(context, parameters, Native.mkStringSymbol(context, "ctrl_c"), false);
    Native.solverSetParams(context, solver, parameters);
    Native.paramsDecRef(context, parameters);
    Native.solverFromString(context, solver, assertions);
    int status = Native.solverCheck(context, solver);
    if (status == 0) {
      return new Response(Status.UNKNOWN, Map.of(), Native.solverGetReasonUnknown(context, solver));
    }
    return status < 0
        ? new Response(Status.UNSAT, Map.of(), "")
        : new Response(Status.SAT, values(context, solver, assertions), "");
  }

  /**
   * Reads the declared constants. A model also lists each {@code define-fun}, unevaluated, even
   * those of the context's earlier queries.
   */
  private static Map<String, BigInteger> values(long context, long solver, String assertions) {
    Set<String> declared =
        DECLARATION.matcher(assertions).results().map(d -> d.group(1)).collect(Collectors.toSet());
    long model = Native.solverGetModel(context, solver);
    Native.modelIncRef(context, model);
    Map<String, BigInteger> values = new HashMap<>();
    try {
      for (int i = 0; i < Native.modelGetNumConsts(context, model); i++) {
        long declaration = Native.modelGetConstDecl(context, model, i);
        String name = Native.getSymbolString(context, Native.getDeclName(context, declaration));
        int kind = Native.getDeclKind(context, declaration);
        if (declared.contains(name) && kind == Z3_decl_kind.Z3_OP_UNINTERPRETED.toInt()) {
          values.put(
              name, number(context, Native.modelGetConstInterp(context, model, declaration)));
        }
      }
    } finally {
      Native.modelDecRef(context, model);
    }
    return values;
  }

  /** Reads a bit-vector, an integer or a Boolean. Any other value is a fault, and never a guess. */
  private static BigInteger number(long context, long value) {
    int sort = Native.getSortKind(context, Native.getSort(context, value));
    boolean whole =
        sort == Z3_sort_kind.Z3_BV_SORT.toInt() || sort == Z3_sort_kind.Z3_INT_SORT.toInt();
    if (whole && Native.getAstKind(context, value) == Z3_ast_kind.Z3_NUMERAL_AST.toInt()) {
      return new BigInteger(Native.getNumeralString(context, value));
    }
    return switch (Z3_lbool.fromInt(Native.getBoolValue(context, value))) {
      case Z3_L_TRUE -> BigInteger.ONE;
      case Z3_L_FALSE -> BigInteger.ZERO;
      case Z3_L_UNDEF ->
          throw new IllegalStateException(
              "Z3's model has a value that is not understood: "
                  + Native.astToString(context, value));
    };
  }
}
