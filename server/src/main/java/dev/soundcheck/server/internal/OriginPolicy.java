package dev.soundcheck.server.internal;

import com.sun.net.httpserver.HttpExchange;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Keeps other sites from using the server through a visitor's browser. A foreign page shows in
 * {@code Origin}, or in {@code Host} if it has pointed its own name here by DNS rebinding.
 */
final class OriginPolicy {
  private final Set<String> hosts = new HashSet<>(List.of("localhost", "127.0.0.1", "[::1]"));

  OriginPolicy(String listensOn, List<String> allowedHosts) {
    hosts.add(asInUrl(listensOn));
    allowedHosts.forEach(name -> hosts.add(asInUrl(name)));
  }

  /** Returns a host's name or address as a URL spells it. */
  static String asInUrl(String host) {
    boolean isBareIpv6 = host.contains(":") && !host.startsWith("[");
    return (isBareIpv6 ? "[" + host + "]" : host).toLowerCase(Locale.ROOT);
  }

  /** Throws a {@link Refusal} for a foreign request. A tunnel or a proxy may change the port. */
  void check(HttpExchange exchange) {
    List<String> given = exchange.getRequestHeaders().getOrDefault("Host", List.of());
    String authority = given.size() == 1 ? given.get(0).toLowerCase(Locale.ROOT) : "";
    String host = authority.replaceFirst(":[0-9]+$", "");
    String reached = exchange.getLocalAddress().getAddress().getHostAddress();
    if (!hosts.contains(host) && !host.equals(reached)) {
      throw new Refusal(
          Refusal.FORBIDDEN, "this server does not answer to that Host; see --allow-host");
    }
    for (String origin : exchange.getRequestHeaders().getOrDefault("Origin", List.of())) {
      if (!origin.equals("http://" + authority) && !origin.equals("https://" + authority)) {
        throw new Refusal(Refusal.FORBIDDEN, "this server answers only its own page");
      }
    }
  }
}
