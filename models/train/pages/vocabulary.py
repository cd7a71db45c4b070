"""Model-written words of interfaces. Within a group, `/` separates words that mean the same."""


def groups(text: str) -> list[list[str]]:
    return [[word.strip() for word in group.split("/")] for group in text.replace("\n", ";").split(";") if group.strip()]


ACTIONS = groups("""
Save/Save changes/Store; Submit/Send form; Cancel/Abort/Never mind; OK/Okay; Delete/Remove/Discard; Edit/Modify/Change
Add/New/Create; Search/Find/Look up; Close/Dismiss; Next/Continue/Proceed; Back/Previous/Go back; Log in/Sign in/Login
Log out/Sign out/Logout; Register/Sign up/Create account; Apply; Reset/Clear; Upload/Attach; Download/Export; Import
Print; Share; Copy/Duplicate; Paste; Cut; Undo; Redo; Refresh/Reload; Approve/Accept/Agree; Reject/Decline/Deny; Yes; No
Reply/Respond; Forward; Send; Archive; Publish; Preview; Rename; Move; Open/View/Show; Hide; Help; More/More options; Go
Run/Start; Stop; Pause; Play; Install; Update/Upgrade; Buy now/Purchase/Order now; Add to cart/Add to basket; Checkout
Book/Reserve; Subscribe; Unsubscribe; Follow; Like; Comment; Filter; Sort; Browse; Select all; Replace; Replace all
Finish/Done; Retry/Try again; Confirm; Assign; Invite; Lock; Unlock; Restore; Merge; Learn more/Read more; Details; Skip
Save and close; Save as draft; Save and new; Add row; Add item; New folder; Delete all; Mark as read; Send a copy; Pay
""")

SECTIONS = groups("""
Home/Start page; Dashboard/Overview; Settings/Preferences/Options; Profile/My account; Orders/Purchases; Clients/Accounts
Contacts/Address book; Reports/Statistics/Analytics; Messages/Inbox/Mail; Calendar/Schedule; Files/Documents; Projects
Tasks/To-do list; Users/Members/People; Groups/Teams; Billing/Payments; Catalogue/Items; Stock/Inventory; Suppliers/Vendors
Tickets/Support requests; News/Announcements; About/About us; Contact us; Pricing/Plans; Blog/Articles; Gallery/Photos
Downloads; History/Activity; Notifications/Alerts; Security; Privacy; General; Advanced; Appearance/Themes; Network; Tools
File; Edit; View; Insert; Format; Window; Table; Bookmarks/Favourites; Library; Courses; Students; Patients; Bookings
Employees/Staff; Departments; Locations/Sites; Categories; Reviews; Shipping/Delivery; Returns/Refunds; Videos; Music; Maps
Drafts; Trash; Sent items; Templates; Integrations; Permissions; Logs; Forum; FAQ; Careers/Jobs; Events; Summary; Images
Billing address; Shipping address; Personal details; Payment method; Recent changes; Terms of service; Extensions; Data
""")

# Each field has the sort of value that it takes, and after `~` the phrases that introduce such a value in prose.
FIELDS = {
    "person": groups("""Name/Full name/~called/~named; First name/Given name; Last name/Surname/Family name
        Owner/~owned by; Assignee/Assigned to/~assign to; Author/Writer/~written by/~by; Contact person; Manager/Supervisor
        Recipient/To; Sender/From; Teacher/Instructor/~taught by; Client/Buyer/~for; Artist/Performer/~performed by"""),
    "company": groups("Company/Organisation/Employer/~works at; Supplier/Vendor/~supplied by; Brand/Manufacturer/~made by"),
    "email": groups("Email/E-mail/Email address/Mail address; Backup email; Cc"),
    "phone": groups("Phone/Telephone/Phone number/Tel; Mobile/Cell phone; Fax"),
    "user": groups("Username/User name/Login/User/User ID; Nickname/Display name"),
    "password": groups("Password/Passphrase; Confirm password/Repeat password; New password; PIN"),
    "date": groups("""Date/~on; Start date/Begins/~starting; End date/Ends/~until; Due date/Deadline/~due
        Date of birth/Birthday/~born; Member since/Joined/~since; Created/Created on; Expiry date/Expires/Valid until
        Arrival/Check-in/~arriving; Departure/Check-out/~leaving"""),
    "time": groups("Time/~at; Start time; End time"),
    "number": groups("""Quantity/Qty/How many/~x; Age/~aged; Year/~from year; Hours/Duration; Weight; Width; Height; Seats/Guests
        Rating/Score; Volume; Floor; Postcode/ZIP code/Postal code; Discount; Limit/Maximum; Font size"""),
    "amount": groups("Price/Cost/Unit price/~costing; Amount/Total/Sum; Salary/Pay; Budget; Balance"),
    "code": groups("""Number/No./ID; Order number/Order ID/Order no.; Code/SKU; Reference/Ref; Serial number; Tracking number
        Voucher/Coupon code/Promo code; Account number/IBAN; VAT number/Tax ID"""),
    "city": groups("City/Town/~living in/~in; Location/Place/Venue; Destination/~going to; Origin"),
    "country": groups("Country/Nation/~from/~located in; Region/State/Province"),
    "street": groups("Address/Street/Street address"),
    "url": groups("Website/URL/Homepage/Web address"),
    "sentence": groups("""Title/Heading/~titled; Subject/Topic/~about; Description/Details; Notes/Remarks/Comment
        Message/Body/Text/~saying; Reason/~because; Keywords/Tags/Labels/~tagged; File name; Find what; Replace with"""),
    "status": groups("Status/State/Stage/~marked as"),
    "priority": groups("Priority/Urgency/Severity"),
    "colour": groups("Colour/Color"),
    "language": groups("Language/Locale/~speaking"),
    "category": groups("Category/Type/Kind; Department/Team; Genre/Style; Role/Position/Job title/~as; Sort by/Order by; Action"),
}

CHOICES = {
    "status": "Open,Closed,Pending,Active,Inactive,In progress,Resolved,On hold,Approved,Cancelled,New,Shipped",
    "priority": "Low,Normal,Medium,High,Urgent,Critical",
    "colour": "Red,Green,Blue,Black,White,Yellow,Orange,Purple,Grey",
    "language": "English,French,German,Spanish,Italian,Polish,Dutch,Japanese,Français,Español",
    "category": "Sales,Marketing,Finance,Support,Hardware,Software,Travel,Books,Jazz,Comedy,Admin,Editor,Guest,Other",
    "country": "France,Germany,Spain,Italy,Japan,Brazil,India,Kenya,Mexico,Poland,Finland,Chile,Egypt,United States,Peru",
    "city": "London,Paris,Berlin,Madrid,Oslo,Zürich,Kraków,São Paulo,Tokyo,Chicago,Leeds,Lyon,Málaga,Toronto,New York",
}

TOGGLES = groups("""
Remember me/Keep me signed in/Stay logged in; I agree to the terms/Accept terms; Active/Enabled; Public/Visible to everyone
Private/Confidential; Email notifications/Notify me by email; Gift wrap/Wrapped as a gift; Express delivery/Fast shipping
Administrator/Admin rights; Featured; Archived; In stock/Available; Dark mode/Dark theme; Auto-save/Save automatically
Show hidden files; Match case/Case sensitive; Wrap around; Read only; Required/Mandatory; Vegetarian/No meat; Insured
Marketing emails/Receive offers; Two-factor authentication; All day; Recurring/Repeats; Billable; Completed/Finished
Allow comments; Send a receipt/Wants a receipt; Pets allowed; Breakfast included/With breakfast; Verified; On sale; Remote
Large/Big; Small/Tiny; Quick/Fast; Happy/Glad; Cheap/Inexpensive; Quiet/Silent; Old/Ancient; Car/Automobile; Sofa/Couch
""")

THINGS = "ticket order client project user task page event item report note group file booking course entry article".split()

VERBS = "Add Add Add New Create Edit Delete Remove Log View Open Import Export Assign Copy Move Close Send Find Manage".split()
OBJECTS = THINGS + "time comment member label filter rule role link version tag folder contact invoice message template".split()

GIVEN_NAMES = """Ada Liam Noor Ivan Mei Olga José Zoë Kwame Priya Ingrid Tomás Yusuf Hana Oliver Isla Wei Fatima Jörg Élise
Quentin Xavier Ursula Victor Wanda Bill Jill Ilya Gwen Dmitri Chloé Björn Aiko Rosa Sam Kofi Łukasz Nina Omar Paul""".split()

MONTHS = "January February March April May June July August September October November December".split()

NOTICES = [
    "Your changes have been saved.",
    "This field is required.",
    "The item was deleted successfully.",
    "Please enter a valid email address.",
    "Are you sure you want to continue?",
    "No results found.",
    "Something went wrong. Try again later.",
    "We use cookies to improve your experience.",
    "Showing 1 to 25 of 140 entries",
]
