"""ECDSA on plain integers, by FIPS 186-5, for curves too small for OpenSSL."""


def sign(curve, key, digest, nonce):
    n = curve.order
    if not (0 < key < n and 0 < nonce < n):
        return ()
    r = curve.multiply(nonce, curve.base)[0] % n
    s = (digest + r * key) * pow(nonce, -1, n) % n
    return (r, s) if r and s else ()


def verifies(curve, public, digest, signature):
    n, (r, s) = curve.order, signature
    if not (0 < r < n and 0 < s < n):
        return False
    w = pow(s, -1, n)
    total = curve.add(curve.multiply(digest * w % n, curve.base), curve.multiply(r * w % n, public))
    return bool(total) and total[0] % n == r
