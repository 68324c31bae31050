"""The words that programmers use for one another, whatever the application. Each line is a group.

A word before a colon belongs to prose: it finds those after the colon, and they do not find it.
"""

SYNONYMS = """
look lookup obtain give return take query: get find fetch load retrieve read
search filter: find query list
erase drop discard purge wipe strip forget: delete remove clear evict
make produce construct: create build generate
new append register attach: add create insert
write record remember keep put: save store persist set
edit alter adjust replace switch mark: update modify change set
ensure confirm reject refuse sure: validate check verify
turn translate: convert map transform
work derive sum: calculate compute determine
emit notify dispatch push raise: send publish post
begin launch: start init
end finish terminate shut: stop close destroy shutdown
perform invoke: run execute process
react respond receive: handle process
decode read: parse deserialize extract
pick decide: choose select resolve determine
undo rollback: revert reverse restore
renew: refresh reload
invalidate: revoke evict cancel
combine concatenate: merge join
every: all list
many: count
sum: total amount
failure fault: error exception
allow permit: permission access authorize
signin logon: login authenticate
signout: logout
signup: register
paginate page: list
stale outdated: expire
earlier: previous old last
late: overdue
attach associate: assign link bind
detach: unassign unlink unbind
duplicate: copy clone
display visible: show
choice dropdown: option
kind: type
state: status
setting: config property
language: locale
picture photo: image avatar
several multiple: batch bulk
endpoint route api rest: controller
"""

ABBREVIATIONS = """
configuration config cfg conf
message msg
transaction tx txn
authentication auth
database db
identifier id
parameter param
argument arg
attribute attr
request req
response resp
context ctx
initialize init
information info
repository repo
directory dir folder
application app
administrator admin
password pwd
statistics stats
maximum max
minimum min
number num
temporary temp tmp
synchronize sync
asynchronous async
specification spec
reference ref
environment env
image img
timestamp ts
calculate calc
email mail
delete del
command cmd
certificate cert
document doc
subscription sub
advertisement advertise advert
"""
