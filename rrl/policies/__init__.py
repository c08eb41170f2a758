"""The kinds of policy, and the file that holds one."""
