"""The openssl command, as a source of files and of expected points."""

import re
import subprocess

from tests.support.tools import require


def openssl_bytes(arguments, given=None):
    require("openssl")
    command = ["openssl", *arguments.split()]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def openssl(arguments, given=None):
    return openssl_bytes(arguments, given and given.encode()).decode()


def new_key(name):
    return openssl(f"ecparam -name {name} -genkey -noout")


def printed(key, form=""):
    return openssl("ec -text", openssl(f"ec {form}", key))


def digits(label, text):
    return re.sub(r"[\s:]", "", re.search(rf"{label}: *\n((?: +.*\n)+)", text)[1])


def public_point(key):
    return key_pair(key)[1]


def key_pair(key):
    text = openssl("ec -text", key)
    octets = digits("pub", text)[2:]
    half = len(octets) // 2
    return int(digits("priv", text), 16), (int(octets[:half], 16), int(octets[half:], 16))
