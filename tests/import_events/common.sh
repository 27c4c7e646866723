# shellcheck shell=bash
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
export XDG_CONFIG_HOME=$scratch/config
unset EZPM_EVENT_PATH

# Turns an imported file into sorted lines of P|E NAME CONFIG CONFIG1.
definitions() {
	awk '/^\[/ { core = /efficiency/ ? "E" : "P" }
		/^[a-z]/ { split($3, field, /[,=]/)
			print core, $1, field[2], (field[3] == "config1" ? field[4] : "0x0") }' "$1" | sort
}
