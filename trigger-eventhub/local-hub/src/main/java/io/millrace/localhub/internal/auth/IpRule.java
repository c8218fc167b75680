package io.millrace.localhub.internal.auth;

import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** Accepts or rejects a range of addresses. */
public record IpRule(boolean accepts, IpSubnetFilterRule range) {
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
        return new IpRule(
                accepts,
                new IpSubnetFilterRule(
                        address, parts.length == 2 ? Integer.parseInt(parts[1]) : bits, IpFilterRuleType.ACCEPT));
    }

    boolean matches(String peer) {
        return range.matches(new InetSocketAddress(NetUtil.createInetAddressFromIpAddressString(peer), 0));
    }
}
