package io.millrace.localhub.internal.auth;

import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.Predicate;

/** Accepts or rejects a range of addresses. */
public record IpRule(boolean accepts, Predicate<InetSocketAddress> range) {
    /** Takes an address, or a range in CIDR form. */
    public static IpRule of(boolean accepts, String text) {
        String[] parts = text.strip().split("/", 2);
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(parts[0]);
        int bits = address == null ? 0 : Byte.SIZE * address.getAddress().length;
        if (address == null
                || (parts.length == 2 && !(parts[1].matches("\\d{1,3}") && Integer.parseInt(parts[1]) <= bits))) {
            throw new IllegalArgumentException(
                    "'" + text + "' is neither an IP address nor a range such as 10.0.0.0/8.");
        }
        int prefix = parts.length == 2 ? Integer.parseInt(parts[1]) : bits;
        // A socket on 0.0.0.0 takes IPv6 too, so "everyone" must mean both families.
        return new IpRule(
                accepts,
                prefix == 0 ? peer -> true : new IpSubnetFilterRule(address, prefix, IpFilterRuleType.ACCEPT)::matches);
    }

    boolean matches(String peer) {
        return range.test(new InetSocketAddress(NetUtil.createInetAddressFromIpAddressString(peer), 0));
    }
}
