# Outlives the test process, however that ends, to clear up after it.
# Arguments: the tmux program, the server's folder. Each line of input is an order.
tmux=$1 folder=$2 server=

# Kills the processes of panes that are running, SIGHUP or no SIGHUP. A pane's first process leads
# a session; the other process groups in it can be found only through /proc.
end_panes() {
    sessions=
    for leader; do
        kill -s KILL -- "-$leader"
        sessions=$sessions${sessions:+|}$leader
    done
    [ "$sessions" ] && [ -d /proc/self ] || return
    for stat in $(grep -lsE "\) . [0-9]+ [0-9]+ ($sessions) [^)]*$" /proc/[0-9]*/stat); do
        stat=${stat#/proc/}
        kill -s KILL "${stat%/stat}"
    done
}

while read -r order pid; do
    case $order in
        server) server=$pid ;;
        pane) end_panes "$pid" ;;
        keep) exit ;;
        finish) break ;;
    esac
done

if [ "$pid" ] && [ "$order" = finish ]; then
    # The server has just given its id and those of its panes.
    set -- $pid
else
    # A server that is still starting can no longer make its socket once the folder has moved.
    mv "$folder" "$folder.x" && folder=$folder.x

    # Only ids that the server gives now are killed: one from earlier may have been reused.
    [ -z "$server" ] || kill -s CONT "$server"
    set -- $("$tmux" -N -S "$folder/socket" display-messag -p '#{pid}' \; \
        list-pane -a -F '#{?pane_dead,,#{pane_pid}}' </dev/null)
fi
if [ $# -gt 0 ]; then
    kill -s KILL "$1"
    shift
    end_panes "$@"
fi
exec rm -rf "$folder"
